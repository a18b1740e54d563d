import json
import subprocess

import numpy as np
import pytest

from druide.drawing.signer import DrawnSigner
from druide.evaluation.people import people_figures, signature_or_none
from druide.faces.eigenfaces import face_space
from druide.faces.gallery import Gallery
from druide.media.pictures import encode_jpeg, read_picture
from druide.pipeline.traits import Ballot
from druide.wire.results import Person
from tests.server import DRUIDE, Server, clean_environment, receive

PORTRAIT = DrawnSigner().picture(0)
PHOTO = encode_jpeg(PORTRAIT)


@pytest.fixture(scope="module")
def albums(data):
    folders = sorted((data / "vision" / "identities" / "orl").iterdir())[-12:]
    return {
        folder.name: [
            signature_or_none(read_picture(p).image) for p in sorted(folder.iterdir())[:7]
        ]
        for folder in folders
    }


def test_the_enrolled_are_named_and_strangers_are_not(albums):
    figures = people_figures(albums, enrol=5)
    assert figures["named"] >= 0.85
    assert figures["strangers_named"] <= 0.03
    assert figures["closed_set"] >= 0.95


def test_strangers_are_null_with_one_person_enrolled(albums):
    usable = {name: [s for s in album if s is not None] for name, album in albums.items()}
    verdicts = [
        face_space().identify(probe, Gallery.of({name: np.sum(album[:5], axis=0)}))
        for name, album in usable.items()
        for other in usable.keys() - {name}
        for probe in usable[other]
    ]
    assert sum(map(bool, verdicts)) <= 0.005 * len(verdicts)


def test_light_and_mirrors_do_not_change_a_signature():
    lit_from_the_side = (PORTRAIT * np.linspace(0.1, 0.9, 640)[:, None]).astype(np.uint8)
    for image in (lit_from_the_side, np.ascontiguousarray(PORTRAIT[:, ::-1])):
        assert signature_or_none(image) @ signature_or_none(PORTRAIT) > 0.75


@pytest.mark.parametrize(
    ("votes", "name"),
    [
        ("a", None),
        ("aa", "a"),
        ("----a----", None),
        ("a--a--a--", "a"),
        ("aaaaaaaab", "a"),
        ("aaaaaaaaabbbbb", "b"),
        ("aaaa-------", None),
    ],
)
def test_a_tracks_name_is_voted(votes, name):
    ballot = Ballot()
    for vote in votes:
        ballot.cast(None if vote == "-" else Person(name=vote, score=0.6))
    winner = ballot.winner(least=2)
    assert (winner and winner.name) == name


def test_a_photo_needs_one_clear_face(server):
    for image, reason in [
        (np.zeros_like(PORTRAIT), "No face"),
        (np.hstack([PORTRAIT, PORTRAIT]), "several faces"),
        (DrawnSigner().picture(0, (128, 96)), "pixels high"),
    ]:
        answer = server.http.post("/v1/people/x/photos", content=encode_jpeg(image))
        assert answer.status_code == 422
        assert reason in answer.json()["detail"]
    assert server.http.get("/v1/people/x").status_code == 404


def test_a_person_is_enrolled_named_everywhere_and_forgotten(tmp_path):
    name, route = "山田 花子", "/v1/people/山田 花子"
    (tmp_path / "a.jpg").write_bytes(PHOTO)

    def in_a_photo(query):
        return server.http.post(f"/v1/analyze{query}", content=PHOTO).json()["faces"][0]["person"]

    def on_the_socket(times):
        for time in times:
            live.send(json.dumps({"time": time}))
            live.send(PHOTO)
            result = receive(live, "frame")
        return result["faces"][0]["person"]

    with Server(tmp_path) as server, server.socket("/v1/live?with=person&drop=false") as live:
        assert on_the_socket([0, 0.1]) is None
        for photos in (1, 2):
            answer = server.http.post(f"{route}/photos", files={"image": PHOTO})
            assert (answer.status_code, answer.json()) == (201, {"name": name, "photos": photos})
        assert server.http.get("/v1/people").json() == [server.http.get(route).json()]
        assert in_a_photo("") is None
        assert in_a_photo("?with=person")["name"] == name
        assert on_the_socket([0.2, 0.3, 0.4])["name"] == name
        command = [*DRUIDE, "run", tmp_path / "a.jpg", "--with", "person"]
        printed = subprocess.check_output(command, env=clean_environment(data_dir=server.data_dir))
        assert json.loads(printed)["faces"][0]["person"]["name"] == name

        stored = (server.data_dir / "druide.sqlite3").read_bytes()
        signature = stored[stored.index(b'"total":"') + 9 :][:24]
        assert server.http.delete(route).status_code == 204
        assert on_the_socket([0.5]) is in_a_photo("?with=person") is None
        left = b"".join(path.read_bytes() for path in server.data_dir.iterdir())
        assert name.encode() not in left
        assert signature not in left
        assert server.http.delete(route).status_code == 404
