"""The faults that RTSP readers are known for, against a real RTSP server."""

import itertools
import json
import queue
import statistics
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

import cv2
import numpy as np
import pytest

from druide.errors import DruideError
from druide.pipeline.analysis import VideoAnalyzer
from druide.pipeline.enrolments import NO_ENROLMENTS
from druide.streams import sources
from druide.streams.messages import Open, Progress
from druide.streams.reconnection import keep_reading
from druide.streams.sources import read_source
from druide.streams.tenants import PullingTenant
from druide.wire.options import StreamOptions
from druide.wire.streams import Source
from tests.rtsp import LOGIN, PASSWORD, USER, RtspServer, http_camera, silent_camera, write_clip
from tests.server import PATIENCE, Server, free_port, receive, wait_for
from tests.service.conftest import RATE


def take(count, **source):
    return list(itertools.islice(read_source(Source(**source)), count))


def failure(**source):
    with pytest.raises(DruideError) as caught:
        take(1, **source)
    assert caught.value.__context__ is None
    return str(caught.value)


def when_published(url):
    def probe():
        try:
            return take(1, url=url, **LOGIN)
        except DruideError:
            return None

    wait_for(probe)


@pytest.mark.parametrize("transport", ["tcp", "udp"])
@pytest.mark.parametrize("codec", ["h264", "h265"])
def test_both_codecs_decode_and_nothing_comes_before_a_keyframe(camera, signing, codec, transport):
    frames = take(3, url=camera.url(codec), transport=transport, **LOGIN)
    assert frames[0].frame.key_frame
    background = frames[0].frame.to_ndarray(format="rgb24")[:20, :20].astype(int)
    assert np.abs(background - signing[0][:20, :20]).mean() < 5
    assert frames[2].time - frames[1].time == pytest.approx(1 / RATE, abs=0.01)


def test_a_self_signed_camera_is_refused_until_it_is_accepted(server, camera):
    with server.pulling("secure", camera.secure_url("h264"), **LOGIN):
        error = wait_for(lambda: server.stream("secure")["error"])
        assert "not trusted (self-signed certificate)" in error
        assert "set verify_tls to false" in error
        changed = server.http.patch("/v1/streams/secure", json={"verify_tls": False})
        assert changed.json()["verify_tls"] is False
        assert server.wait_for_state("secure", "live")["width"] == 480


def test_a_trusted_certificate_passes_for_its_own_host_only(camera, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(camera.certificate))
    url = camera.secure_url("h264")
    assert take(1, url=url, **LOGIN)[0].frame.width == 480
    assert "Hostname mismatch" in failure(url=url.replace("127.0.0.1", "localhost"), **LOGIN)


def test_a_plain_port_is_not_taken_for_a_bad_certificate(camera):
    assert "this port is TLS" in failure(url=camera.url("h264").replace("rtsp:", "rtsps:"))


def test_an_encoded_login_in_the_url_is_not_encoded_again(camera):
    login = f"{USER}:{quote(PASSWORD, safe='')}@"
    assert take(1, url=camera.url("h264").replace("//", f"//{login}"))


def test_mjpeg_takes_any_password_and_runs_on_the_clock_of_arrival(jpeg):
    with http_camera(jpeg, rate=5, login=f"{USER}:a:{PASSWORD}") as url:
        frames = take(5, url=f"{url}/video", username=USER, password=f"a:{PASSWORD}")
        assert "refused the login" in failure(url=f"{url}/video", **LOGIN)
    assert frames[-1].frame.width == 480
    assert frames[-1].time > 0.3  # FFmpeg's made-up stamps would say 0.16


def test_a_web_server_cannot_lead_to_a_local_file(jpeg, tmp_path):
    part = b"--next\r\nContent-Type: image/jpeg\r\n\r\n" + jpeg + b"\r\n"
    (tmp_path / "private.mjpg").write_bytes(part * 3)
    with http_camera(jpeg, redirect=(tmp_path / "private.mjpg").as_uri()) as url:
        assert failure(url=url)
    with http_camera(jpeg) as url:
        assert "not video" in failure(url=f"{url}/index.html")


def test_a_file_loops_on_one_steady_clock(signing, tmp_path):
    clip = write_clip(tmp_path / "短い clip.mp4", signing[:4], 20)
    times = [frame.time for frame in take(10, url=str(clip))]
    assert np.diff(times).min() >= 0.05 - 1e-6


def test_a_device_that_is_no_camera_is_named():
    assert failure(url="/dev/null") == "/dev/null is not a capture device."


def test_a_slow_engine_drops_frames_instead_of_lagging(signing, tmp_path, monkeypatch):
    update = VideoAnalyzer.update

    def at_five_a_second(self, *arguments, **keywords):
        time.sleep(0.2)
        return update(self, *arguments, **keywords)

    monkeypatch.setattr(VideoAnalyzer, "update", at_five_a_second)
    clip = write_clip(tmp_path / "fast.mp4", [np.zeros((96, 128, 3), np.uint8)] * 30, 30)
    reports, count = queue.Queue(), 5 * 60  # a minute
    with RtspServer(tmp_path, {"fast": clip}) as fast, ThreadPoolExecutor(1) as analysis:
        source = Source(url=fast.url("fast"), **LOGIN)
        command = Open(0, "fast", source, StreamOptions(), NO_ENROLMENTS, Progress())
        tenant = PullingTenant(command, source, analysis, reports.put)
        results = [(reports.get(timeout=PATIENCE), time.monotonic()) for _ in range(count)]
        tenant.close()
    # How far the video's own clock is behind ours. With a queue it would grow by 50 s.
    lags = [arrival - result.progress.time for result, arrival in results]
    assert statistics.median(lags[-5:]) - min(lags) < 0.5
    last = results[-1][0].progress
    assert last.dropped == last.next_frame - count > 3 * count


def test_a_decoder_that_never_rests_skips_ahead():
    backlog, now = sources._Backlog(), time.monotonic()
    backlog.add_work(0.5)
    assert not backlog.is_draining(now + 1.01)
    backlog.add_work(0.95)
    assert backlog.is_draining(now + 2.02)
    assert not backlog.is_draining(now + 2.2)


def test_damaged_packets_do_not_end_the_stream(camera, clips):
    damage = ["-bsf:v", "noise=amount=not(key)*40"]
    with camera.publishing("damaged", [clips["h264"]], *damage) as url:
        when_published(url)
        frames = take(RATE + 2, url=url, **LOGIN)
    assert sum(frame.frame.key_frame for frame in frames) >= 2
    assert any(frame.skipped for frame in frames)


def test_each_result_has_its_own_size_across_a_change(server, camera, signing, tmp_path):
    clips = []
    for height in (720, 360):
        image = cv2.resize(signing[len(signing) // 2], (height * 16 // 9, height))
        clips.append(write_clip(tmp_path / f"{height}.ts", [image] * 5, 5))
    with (
        camera.publishing("changing", clips) as url,
        server.pulling("changing", url, **LOGIN),
        server.socket("/v1/streams/changing/events") as events,
    ):
        for height in (720, 360, 720):
            frame = receive(events, "frame", height=height)
            for x, y, box_width, box_height in (face["box"] for face in frame["faces"]):
                assert 0 <= x < x + box_width <= frame["width"] == height * 16 // 9
                assert 0 <= y < y + box_height <= height
            assert frame["faces"]


def test_a_camera_may_start_late_and_go_away(server, clips, tmp_path):
    camera = RtspServer(tmp_path, clips)
    with (
        server.pulling("late", camera.url("h264"), **LOGIN),
        server.socket("/v1/streams/late/events", max_queue=None) as events,
    ):
        assert "refused the connection" in receive(events, "state", state="retrying")["error"]
        frames = []
        for _ in range(2):
            with camera:
                receive(events, "state", state="live")
                frames.append(receive(events, "frame"))
            receive(events, "state", state="retrying")
        assert server.stream("late")["reconnects"] >= 3
    assert frames[1]["frame"] > frames[0]["frame"]
    assert frames[1]["time"] > frames[0]["time"]


def test_retries_back_off_to_a_ceiling():
    pauses, faults = [], []

    class Counting(threading.Event):
        def wait(self, timeout):
            pauses.append(timeout)
            if len(pauses) == 6:
                self.set()

    source = Source(url=f"rtsp://127.0.0.1:{free_port()}/")
    assert not list(keep_reading(source, Counting(), faults.append))
    assert pauses == pytest.approx([0.5, 1, 2, 4, 4, 4], abs=0.45)
    assert ["refused the connection" in fault for fault in faults] == [True] * 6


def test_failures_differ_hold_up_nothing_and_leak_no_password(camera, tmp_path):
    encoded = quote(PASSWORD, safe="")
    with silent_camera() as silent, Server(tmp_path, log_level="debug") as server:
        cases = {
            "good": ({"url": camera.url("h264"), **LOGIN}, None),
            "login": ({"url": camera.url("h264"), **LOGIN, "username": "x"}, "refused the login"),
            "path": ({"url": camera.url(f"none?password={encoded}"), **LOGIN}, "path"),
            "port": ({"url": f"rtsp://u:{encoded}@127.0.0.1:{free_port()}/"}, "the connection"),
            "silent": ({"url": silent, **LOGIN}, "timed out"),
        }
        said = []
        for name, (fields, _) in cases.items():
            said.append(server.http.post("/v1/streams", json={"id": name, **fields}).text)
        for name, (_, cause) in cases.items():
            if cause:
                wait_for(lambda: cause in (server.stream(name)["error"] or ""), cause)  # noqa: B023
                assert (server.stream(name)["state"], server.stream(name)["frames"]) == (
                    "retrying",
                    0,
                )
            with server.socket(f"/v1/streams/{name}/events") as events:
                said.append(json.dumps(receive(events)))
        server.wait_for_state("good", "live")
        for bad in ({"url": f"rtsp://u:{PASSWORD}@127.0.0.1/"}, {"password": [PASSWORD]}):
            said.append(server.http.post("/v1/streams", json={"id": "bad", **bad}).text)
            assert json.loads(said[-1])["status"] == 422
        said += [server.http.get(path).text for path in ("/v1/streams", "/metrics")]

        server.http.post("/v1/streams", json={"id": "doomed", "url": silent}).raise_for_status()
        assert server.http.delete("/v1/streams/doomed", timeout=5).status_code == 204
        server.process.terminate()
        assert server.process.wait(5) == 0
    assert "m4rker" not in "".join([*said, server.log])
