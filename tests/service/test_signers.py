"""Adapting to a signer, over HTTP."""

import io
import unicodedata
from urllib.parse import quote

import pytest
from PIL import Image, ImageOps

from druide.signers import MOST_SAMPLES
from tests.drawn import holding, nobody_signing
from tests.server import Server, receive

NAME = "後藤 がく"
ROUTE = f"/v1/signers/{quote(NAME)}"


def teach(server, kana, picture, route=ROUTE):
    return server.http.post(f"{route}/samples", params={"kana": kana}, content=picture)


@pytest.fixture
def clean(server):
    yield server
    server.http.delete(ROUTE)
    assert server.http.get("/v1/signers").json() == []


def test_samples_change_a_running_stream_at_once_and_only_for_that_signer(clean):
    def sign(live):
        for _ in range(3):
            live.send(holding("う"))
            hands = receive(live, "frame")["hands"]
        return hands[0]["sign"]["kana"]

    teach(clean, "あ", holding("あ")).raise_for_status()
    with clean.socket(f"/v1/live?signer={quote(NAME)}") as own, clean.socket("/v1/live") as other:
        assert sign(own) == "う"
        # This signer makes ら without crossing the fingers.
        for _ in range(3):
            teach(clean, "ら", holding("う")).raise_for_status()
        assert (sign(own), sign(other)) == ("ら", "う")
        assert clean.http.delete(ROUTE).status_code == 204
        assert sign(own) == "う"


def test_a_left_hands_sample_serves_the_right_hand(clean):
    mirrored = io.BytesIO()
    ImageOps.mirror(Image.open(io.BytesIO(holding("う")))).save(mirrored, "PNG")
    for _ in range(3):
        teach(clean, "ら", mirrored.getvalue()).raise_for_status()
    result = clean.http.post("/v1/analyze", params={"signer": NAME}, content=holding("う")).json()
    assert result["hands"][0]["sign"]["kana"] == "ら"


def test_a_name_is_the_same_however_it_was_typed(clean):
    typed = unicodedata.normalize("NFD", " 後藤　がく ")
    assert teach(clean, "カ", holding("か"), f"/v1/signers/{quote(typed)}").status_code == 201
    assert clean.http.get(ROUTE).json() == {"name": NAME, "samples": {"か": 1}}
    assert clean.http.post(
        "/v1/analyze", params={"signer": typed}, content=holding("か")
    ).is_success


@pytest.mark.parametrize(
    ("kana", "picture", "status", "cause"),
    [
        ("が", lambda: holding("か"), 422, "Teach か"),
        ("の", lambda: holding("ひ"), 422, "movement"),
        ("ka", lambda: holding("か"), 422, "hiragana"),
        ("かき", lambda: holding("か"), 422, "one kana"),
        ("か", nobody_signing, 422, "No hand"),
        ("か", lambda: b"no picture", 415, "JPEG"),
    ],
)
def test_a_bad_sample_is_explained_and_adds_no_signer(server, kana, picture, status, cause):
    answer = teach(server, kana, picture())
    assert (answer.status_code, cause in answer.json()["detail"]) == (status, True)
    assert server.http.get(ROUTE).status_code == 404


@pytest.mark.parametrize("name", ["%20", "a%00b", "x" * 65])
def test_a_bad_name_is_refused(server, name):
    assert teach(server, "か", holding("か"), f"/v1/signers/{name}").status_code == 422


def test_an_unknown_signer_is_not_silently_ignored(server):
    answer = server.http.post("/v1/analyze?signer=nobody", content=holding("か"))
    assert (answer.status_code, "nobody" in answer.json()["detail"]) == (404, True)


def test_the_newest_landmarks_outlast_a_kill_and_forgetting_erases_them(tmp_path):
    with Server(tmp_path) as server:
        for kana in "き" + "か" * (MOST_SAMPLES + 1):
            teach(server, kana, holding(kana)).raise_for_status()
        server.kill()
        server.start()
        assert server.http.get(ROUTE).json()["samples"] == {"き": 1, "か": MOST_SAMPLES}
        store = server.data_dir / "druide.sqlite3"
        assert NAME.encode() in store.read_bytes()
        assert b"JFIF" not in store.read_bytes()

        server.http.delete(f"{ROUTE}/samples", params={"kana": "か"}).raise_for_status()
        assert server.http.get("/v1/signers").json() == [{"name": NAME, "samples": {"き": 1}}]
        server.http.delete(ROUTE).raise_for_status()
        assert NAME.encode() not in store.read_bytes()
