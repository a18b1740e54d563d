import json
import os

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from druide.media.pictures import decode_picture, encode_jpeg
from druide.pipeline.analysis import VideoAnalyzer
from tests.footage import frames_of
from tests.server import Server, receive, wait_for
from tests.service.conftest import RATE

END = '{"type": "end"}'


def push(socket, jpegs, rate=RATE):
    """Send them all, stamped, and return the messages up to and with `end`."""
    for index, jpeg in enumerate(jpegs):
        socket.send(json.dumps({"time": index / rate}))
        socket.send(jpeg)
    socket.send(END)
    messages = [receive(socket)]
    while messages[-1]["type"] != "end":
        messages.append(receive(socket))
    return messages


def kana(messages):
    return "".join(one["kana"] for message in messages for one in message.get("spelled", []))


def test_without_dropping_a_socket_gives_the_librarys_results(server, jpegs):
    with server.socket("/v1/live?drop=false", max_queue=None) as socket:
        messages = push(socket, jpegs)
    analyzer = VideoAnalyzer()
    for index, (jpeg, message) in enumerate(zip(jpegs, messages[:-1], strict=True)):
        expected = analyzer.update(decode_picture(jpeg).image, index / RATE)
        assert message == expected.model_dump(mode="json") | {"frame": index}
    assert kana(messages) == "あいう"


def test_a_real_signers_word_is_read_over_a_socket(data, tmp_path):
    """DRUIDE_MODELS_DIR can name models that never saw this signer."""
    frames = frames_of(data / "jsl" / "meyu" / "words" / "000.mp4")
    with (
        Server(tmp_path, models_dir=os.environ.get("DRUIDE_MODELS_DIR", "")) as server,
        server.socket("/v1/live?drop=false", max_queue=None) as socket,
    ):
        assert kana(push(socket, [encode_jpeg(image) for image, _ in frames], 30)) == "あいうえお"


def test_the_newest_picture_wins_and_the_skipped_are_counted(server, jpeg):
    with server.socket("/v1/live", max_queue=None) as socket:
        *frames, _ = push(socket, [jpeg] * 200)
    assert frames[-1]["frame"] == 199
    assert frames[-1]["dropped"] == 200 - len(frames) > 0
    assert [frame["frame"] - frame["dropped"] for frame in frames] == list(range(len(frames)))


def test_max_fps_skips_by_the_pictures_own_clock(server, jpeg):
    with server.socket("/v1/live?drop=false&max_fps=2") as socket:
        *frames, _ = push(socket, [jpeg] * 12)
    assert [frame["frame"] for frame in frames] == [0, 4, 9]


def test_bad_messages_get_errors_and_the_socket_stays_open(server, jpeg):
    bad = [b"", b"text", bytes(17 * 2**20), "hello", "[]", '{"time": NaN}', '{"type": "x"}', "{}"]
    with server.socket("/v1/live") as socket:
        errors = [socket.send(message) or receive(socket) for message in bad]
        socket.send(jpeg)
        assert receive(socket)["frame"] == 3
    assert {error["type"] for error in errors} == {"error"}
    assert [(e["status"], e["frame"]) for e in errors[:3]] == [(422, 0), (415, 1), (413, 2)]


def test_bad_options_refuse_the_handshake_with_a_problem(server):
    with pytest.raises(InvalidStatus) as refusal:
        server.socket("/v1/live?rotate=45")
    assert "rotate" in json.loads(refusal.value.response.body)["detail"]


def test_a_named_socket_is_a_stream_while_it_is_open(server, jpegs):
    with (
        server.socket("/v1/live?id=教室&drop=false", max_queue=None) as socket,
        server.socket("/v1/streams/教室/events", max_queue=None) as events,
    ):
        assert receive(events)["state"] == "connecting"
        with pytest.raises(InvalidStatus, match="409"):
            server.socket("/v1/live?id=教室")
        push(socket, jpegs)
        assert server.stream("教室")["origin"] == "socket"
        assert server.http.get("/v1/streams/教室/transcript").json()["text"] == "あいう"
        assert server.http.get("/v1/streams/教室/snapshot.jpg").content[:2] == b"\xff\xd8"
        socket.close()
        seen = [json.loads(message) for message in events]
    assert kana(seen) == "あいう"
    assert {message["source"] for message in seen if message["type"] == "frame"} == {"教室"}
    assert seen[-1]["state"] == "closed"
    wait_for(lambda: server.http.get("/v1/streams/教室").status_code == 404)


def test_a_transcript_is_replayed_filtered_and_cleared(server, jpegs):
    path = "/v1/streams/replay"
    with server.socket("/v1/live?id=replay&drop=false", max_queue=None) as socket:
        push(socket, jpegs)
        for query, expected in [
            ("after=1", "いう"),
            ("after=0&text=true", "あいう"),
            ("after=2&run=earlier", "あいう"),
            ("after=99", "あいう"),
        ]:
            with server.socket(f"{path}/events?{query}") as events:
                assert kana([receive(events, "spelled")]) == expected

        def text(query):
            return server.http.get(f"{path}/transcript?{query}").json()["text"]

        face = server.http.get(f"{path}/transcript").json()["spelled"][0]["face"]
        assert [text("after=2"), text(f"face={face}"), text("face=99")] == ["う", "あいう", ""]
        assert server.http.delete(f"{path}/transcript").status_code == 204
        assert text("") == ""


def test_a_named_socket_can_be_changed_and_deleted(server, jpeg):
    with server.socket("/v1/live?id=steered") as socket:
        assert server.http.patch("/v1/streams/steered", json={"rotate": 90}).status_code == 200
        socket.send(jpeg)
        assert receive(socket)["width"] == 360
        assert server.http.patch("/v1/streams/steered", json={"url": "x"}).status_code == 422
        assert server.http.delete("/v1/streams/steered").status_code == 204
        with pytest.raises(ConnectionClosed):
            receive(socket)
