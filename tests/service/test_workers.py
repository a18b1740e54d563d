import signal
import subprocess

import psutil
import pytest

from druide.streams.processes import usable_cores
from tests.rtsp import LOGIN
from tests.server import DRUIDE, Server, clean_environment, receive, wait_for


def tracks(frame):
    return [found["track"] for found in frame["faces"] + frame["hands"]]


def ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("blow", [signal.SIGKILL, signal.SIGSTOP])
def test_a_dead_or_hung_worker_is_replaced_and_no_number_is_reused(tmp_path, camera, jpeg, blow):
    with (
        Server(tmp_path, "--workers", 1, worker_timeout=4) as server,
        server.pulling("room", camera.url("h264"), **LOGIN),
        server.socket("/v1/streams/room/events", max_queue=None) as events,
        server.socket("/v1/live?drop=false") as live,
    ):
        live.send(jpeg)
        first_answer = receive(live)
        before = [receive(events, "frame")]
        while not before[-1]["spelled"]:
            before.append(receive(events, "frame"))
        (worker,) = server.workers()
        worker.send_signal(blow)

        live.send(jpeg)
        assert server.http.post("/v1/analyze", content=jpeg).status_code == 200
        second_answer = receive(live)
        while (message := receive(events))["type"] == "frame":
            before.append(message)
        assert message["state"] == "retrying"
        after = [receive(events, "frame")]
        while not after[-1]["spelled"]:
            after.append(receive(events, "frame"))
        assert ended(worker)

    assert second_answer["frame"] == 1
    assert min(tracks(second_answer)) > max(tracks(first_answer))
    assert min(t for f in after for t in tracks(f)) > max(t for f in before for t in tracks(f))
    assert after[0]["frame"] > before[-1]["frame"]
    assert after[0]["time"] > before[-1]["time"]
    numbers = [one["seq"] for frame in before + after for one in frame["spelled"]]
    assert numbers == list(range(1, len(numbers) + 1))


def test_streams_spread_and_no_worker_outlives_a_killed_server(tmp_path, camera):
    with Server(tmp_path, "--workers", 2) as server:
        for name in "ab":
            fields = {"id": name, "url": camera.url("h264"), "max_fps": 1, **LOGIN}
            server.http.post("/v1/streams", json=fields)
        assert {server.wait_for_state(name, "live")["worker"] for name in "ab"} == {
            "local/0",
            "local/1",
        }
        workers = server.workers()
        workers[0].suspend()
        server.kill()
    assert len(workers) == 2
    wait_for(lambda: all(ended(worker) for worker in workers), timeout=10)


def test_sigterm_ends_it_cleanly_with_clients_connected(tmp_path, clips):
    with (
        Server(tmp_path, "--stream", f"file={clips['h264']}") as server,
        server.socket("/v1/live"),
        server.socket("/v1/streams/file/events") as events,
        server.http.stream("GET", "/v1/streams/file/preview.mjpg"),
    ):
        receive(events, "frame")
        workers = server.workers()
        server.process.terminate()
        assert server.process.wait(5) == 0
    assert all(ended(worker) for worker in workers)
    assert "Traceback" not in server.log
    assert "ERROR" not in server.log


@pytest.mark.parametrize(
    ("arguments", "settings", "cause"),
    [
        ([], {"models_dir": "/nowhere"}, "not a folder"),
        (["--stream", "a=missing.mp4"], {}, "Stream a: Its url is neither"),
        (["--stream", "rtsp://u:m4rker@127.0.0.1/a=b"], {}, "an id and a source"),
        ([], {"port": "taken"}, "Address already in use"),
    ],
)
def test_a_server_that_cannot_start_says_why(tmp_path, server, arguments, settings, cause):
    settings = {**settings, "port": server.port if "port" in settings else 0}
    environment = clean_environment(data_dir=tmp_path, **settings)
    run = subprocess.run(
        [*DRUIDE, "serve", *arguments], env=environment, capture_output=True, text=True
    )
    assert run.returncode == 1
    assert cause in run.stderr
    assert "Traceback" not in run.stderr
    assert "m4rker" not in run.stderr


@pytest.mark.parametrize(
    ("files", "most"),
    [
        ({"cpu.max": "50000 100000\n"}, 1),
        ({"cpu.max": "max 100000\n"}, None),
        ({"cpu/cpu.cfs_quota_us": "100000\n", "cpu/cpu.cfs_period_us": "100000\n"}, 1),
        ({"cpu/cpu.cfs_quota_us": "-1\n", "cpu/cpu.cfs_period_us": "100000\n"}, None),
    ],
)
def test_a_containers_cpu_limit_counts(tmp_path, files, most):
    (tmp_path / "cpu").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert usable_cores(tmp_path) == (most or len(psutil.Process().cpu_affinity()))
