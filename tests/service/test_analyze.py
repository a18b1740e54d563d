import http.client
import io
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import PIL.Image
import pytest

from druide.media.pictures import decode_picture
from druide.pipeline.analysis import analyze_picture


def test_an_upload_gives_the_librarys_result_as_a_body_or_a_form(server, jpeg):
    expected = analyze_picture(decode_picture(jpeg).image).model_dump(mode="json")
    assert len(expected["faces"]) == len(expected["hands"]) == 1
    assert server.http.post("/v1/analyze", content=jpeg).json() == expected
    assert server.http.post("/v1/analyze", files={"image": jpeg}).json() == expected
    # What curl --data-binary declares.
    as_curl = {"Content-Type": "application/x-www-form-urlencoded"}
    assert server.http.post("/v1/analyze", content=jpeg, headers=as_curl).json() == expected


def test_options_come_from_the_query(server, jpeg):
    plain = server.http.post("/v1/analyze", content=jpeg).json()
    asked = server.http.post("/v1/analyze?mirrored=true&with=skin,direction", content=jpeg).json()
    assert (plain["hands"][0]["side"], asked["hands"][0]["side"]) == ("right", "left")
    assert "skin" in asked
    assert "skin" not in plain


def test_blank_options_mean_the_defaults(server, jpeg):
    assert server.http.post("/v1/analyze?engine=&mirrored=&with=", content=jpeg).status_code == 200


@pytest.mark.parametrize(
    ("query", "request_fields", "status", "cause"),
    [
        ("", {"content": b""}, 422, "empty"),
        ("", {"content": b"<html>"}, 415, "not a JPEG"),
        ("", {"files": {"photo": b"x"}}, 422, "`image`"),
        ("", {"files": {"image": b"x"}, "data": {"mirrored": "true"}}, 422, "query"),
        ("", {"content": b"x", "headers": {"Content-Type": "multipart/form-data"}}, 422, "form"),
        ("?engine=fast", {"content": b"x"}, 422, "'fused'"),
        ("?mirror=true", {"content": b"x"}, 422, "mirror: There is no such field"),
        ("?signer=nobody", {"content": b"x"}, 404, "nobody"),
    ],
)
def test_bad_input_gets_a_problem_that_names_the_cause(
    server, query, request_fields, status, cause
):
    response = server.http.post(f"/v1/analyze{query}", **request_fields)
    assert response.headers["content-type"] == "application/problem+json"
    assert response.status_code == response.json()["status"] == status
    assert cause in response.json()["detail"]


@pytest.mark.parametrize(("path", "megabytes"), [("/v1/analyze", 64), ("/v1/streams", 1)])
def test_a_body_declared_too_large_is_refused_unread(server, path, megabytes):
    connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=10)
    connection.request("POST", path, headers={"Content-Length": str(megabytes * 2**20 + 1)})
    assert connection.getresponse().status == 413


def test_a_body_of_no_declared_length_is_bounded_too(server):
    response = server.http.post("/v1/analyze", content=(bytes(2**20) for _ in range(65)))
    assert response.status_code == 413


@pytest.mark.parametrize("megabytes", [5, 17])
def test_large_pictures_that_arrive_together_are_all_answered(server, megabytes):
    PIL.Image.new("L", (6000, 5000)).save(file := io.BytesIO(), "JPEG")
    bulky = file.getvalue() + bytes(megabytes * 2**20)
    with ThreadPoolExecutor(4) as threads:
        answers = threads.map(lambda _: server.http.post("/v1/analyze", content=bulky), range(4))
    assert [answer.json()["width"] for answer in answers] == [6000] * 4


def test_health_and_pages(server):
    for path in ("/healthz", "/readyz", "/", "/docs", "/captions", "/openapi.json"):
        assert server.http.get(path).status_code == 200
    assert "default-src 'self'" in server.http.get("/").headers["content-security-policy"]
    assert server.http.get("/static/%2e%2e/palm.onnx").status_code == 404
    assert server.http.get("/nowhere").json()["status"] == 404


def test_the_front_process_loads_no_vision_library():
    code = (
        "import sys, druide.cli.main, druide.api.listener, druide.api.server; print(*sys.modules)"
    )
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert not {"cv2", "onnxruntime", "av", "PIL", "ray"} & set(loaded.stdout.split())
