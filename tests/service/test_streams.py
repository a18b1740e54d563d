import pytest
from prometheus_client.parser import text_string_to_metric_families
from websockets.exceptions import InvalidStatus

from druide.media.pictures import decode_picture
from tests.rtsp import LOGIN
from tests.server import Server, free_port, receive, wait_for


@pytest.fixture(scope="module")
def room(server, camera):
    with server.pulling("room", camera.url("h264"), **LOGIN):
        server.wait_for_state("room", "live")
        yield "/v1/streams/room"


def test_subscribers_get_the_same_results(server, room):
    with server.socket(f"{room}/events") as first, server.socket(f"{room}/events") as second:
        assert receive(second)["state"] == "live"
        frame = receive(second, "frame")
        assert receive(first, "frame", frame=frame["frame"]) == frame
        assert server.stream("room")["subscribers"] == 2
    assert (frame["source"], len(frame["faces"])) == ("room", 1)
    wait_for(lambda: server.stream("room")["subscribers"] == 0)


def test_snapshot_and_preview(server, room):
    for query in ("", "?overlay=true"):
        snapshot = server.http.get(f"{room}/snapshot.jpg{query}")
        assert decode_picture(snapshot.content).full_size == (480, 360)
    received = b""
    with server.http.stream("GET", f"{room}/preview.mjpg") as preview:
        chunks = preview.iter_bytes()
        while received.count(b"--frame\r\n") < 3:
            received += next(chunks)
    for part in received.split(b"--frame\r\n")[1:3]:
        assert decode_picture(part.partition(b"\r\n\r\n")[2]).full_size == (480, 360)
    wait_for(lambda: "druide_sockets 0.0" in server.http.get("/metrics").text)


def test_metrics(server, room):
    families = text_string_to_metric_families(server.http.get("/metrics").text)
    values = {(s.name, *s.labels.values()): s.value for f in families for s in f.samples}
    assert values["druide_stream_live", "room"] == 1
    assert values["druide_stream_reconnects_total", "room"] == 0
    frames = values["druide_stream_frames_total", "room"]
    assert values["druide_frame_age_seconds_count", "room"] == frames > 0
    assert values["druide_stage_seconds_sum", "analyse"] > 0
    assert ("druide_stream_dropped_total", "room") in values


def test_options_and_source_change_in_flight(server, camera):
    with (
        server.pulling("turn", camera.url("h264"), mirrored=True, **LOGIN),
        server.socket("/v1/streams/turn/events", max_queue=None) as events,
    ):
        changed = server.http.patch(
            "/v1/streams/turn", json={"rotate": 90, "with": ["skin"]}
        ).json()
        assert (changed["rotate"], changed["mirrored"], changed["with"]) == (90, True, ["skin"])
        assert "skin" in receive(events, "frame", width=360)
        snapshot = server.http.get("/v1/streams/turn/snapshot.jpg").content
        assert decode_picture(snapshot).full_size == (360, 480)
        assert server.http.patch("/v1/streams/turn", json={"stereo": "0.1,70"}).status_code == 422

        server.http.patch("/v1/streams/turn", json={"url": camera.url("h265")}).raise_for_status()
        receive(events, "state", state="connecting")
        receive(events, "state", state="live")
        # The stored password does not go to another host, though here it is the same camera.
        elsewhere = {"url": camera.secure_url("h264"), "verify_tls": False}
        server.http.patch("/v1/streams/turn", json=elsewhere).raise_for_status()
        assert "login" in receive(events, "state", state="retrying")["error"]
        assert server.http.get("/v1/streams/turn/snapshot.jpg").status_code == 409


def test_ids_are_checked(server, room, camera):
    for name, status in [("room", 409), ("a/b", 422), ("", 422), ("..", 422), ("x\n", 422)]:
        response = server.http.post("/v1/streams", json={"id": name, "url": camera.url("h264")})
        assert response.status_code == status
    assert server.http.delete("/v1/streams/none").status_code == 404


@pytest.mark.parametrize(
    ("body", "kind", "advice"),
    [
        (
            '{"id": "a", "url": "rtsp://"}',
            "x-www-form-urlencoded",
            "Content-Type: application/json",
        ),
        ("{'id': 'a'}", "json", "not JSON, at character 1: Expecting property name"),
        ('{"id": "my room", "url": "rtsp://"}', "json", "with no spaces"),
    ],
)
def test_the_usual_slips_with_curl_get_their_remedy(server, body, kind, advice):
    headers = {"Content-Type": f"application/{kind}"}
    assert advice in server.http.post("/v1/streams", content=body, headers=headers).json()["detail"]


def test_the_api_opens_no_file(server, room, clips):
    path = clips["h264"]
    for url in (str(path), path.as_uri(), f"file:{path}", f"concat:{path}", "pipe:0", "rtsp://"):
        assert server.http.post("/v1/streams", json={"id": "file", "url": url}).status_code == 422
        assert server.http.patch(room, json={"url": url}).status_code == 422


def test_streams_come_back_and_configured_ones_are_read_only(tmp_path, camera, clips):
    (tmp_path / "clip.mp4").symlink_to(clips["h264"])
    config = tmp_path / "druide.toml"
    config.write_text('[[streams]]\nid = "file"\nurl = "clip.mp4"\nmax_fps = 1\nsigner = "gone"\n')
    with Server(tmp_path, "--config", config) as server:
        for name in ("kept", "gone"):
            fields = {"id": name, "url": camera.url("h264"), **LOGIN}
            assert server.http.post("/v1/streams", json=fields).status_code == 201
        server.http.patch("/v1/streams/kept", json={"max_fps": 2})
        server.http.delete("/v1/streams/gone")
        assert server.http.patch("/v1/streams/file", json={"rotate": 90}).status_code == 409
        assert server.http.delete("/v1/streams/file").status_code == 409
        server.kill()
        server.start()
        assert [stream["id"] for stream in server.http.get("/v1/streams").json()] == [
            "file",
            "kept",
        ]
        assert server.wait_for_state("kept", "live")["max_fps"] == 2
        assert server.wait_for_state("file", "live")["origin"] == "config"


def test_limits_refuse_clearly(tmp_path, jpeg):
    url = f"rtsp://127.0.0.1:{free_port()}/"
    with Server(tmp_path, max_streams=1, max_sockets=1, max_uploads=1) as server:
        with server.pulling("one", url):
            refused = server.http.post("/v1/streams", json={"id": "two", "url": url})
        assert (refused.status_code, refused.headers["retry-after"]) == (503, "1")
        assert "max_streams" in refused.text

        with server.socket("/v1/live"), pytest.raises(InvalidStatus) as refusal:
            server.socket("/v1/live")
        assert b"max_sockets" in refusal.value.response.body

        def slow_body():
            yield jpeg[:10]
            wait_for(lambda: "druide_uploads 1.0" in server.http.get("/metrics").text)
            refused = server.http.post("/v1/analyze", content=jpeg)
            assert (refused.status_code, "max_uploads" in refused.text) == (503, True)
            yield jpeg[10:]

        assert server.http.post("/v1/analyze", content=slow_body()).status_code == 200
        assert server.http.post("/v1/analyze", content=jpeg).status_code == 200
