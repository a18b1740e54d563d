"""The routes and the commands, against a real server and a real `druide simulate`."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from typer.testing import CliRunner

from druide.cli.main import app
from druide.ptz.simulator.device import Device
from druide.ptz.simulator.line import Line
from druide.ptz.simulator.ports import serve_terminal
from druide.ptz.simulator.studio import running_line
from druide.wire.cameras import Tuning
from tests.needs import ROOT, program
from tests.ptz.stage import BYTE_TIME, D100
from tests.server import DRUIDE, Server, free_port, wait_for


def druide(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


def ptz(server, words):
    run = druide("ptz", "--server", server.url, *words.split())
    assert run.exit_code == 0, run.output
    return json.loads(run.stdout or "null")


@pytest.fixture(scope="module")
def simulator():
    command = [*DRUIDE, "simulate", "--cameras", "2", "--fps", "5", "--still", "--text", ""]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            yield json.loads(process.stdout.readline())
        finally:
            process.terminate()
    assert process.returncode == 0


@pytest.fixture
def hall(server, simulator):
    ptz(server, f"add hall {simulator['serial']} --address 2")
    wait_for(lambda: ptz(server, "status hall")["online"])
    yield "/v1/cameras/hall"
    server.http.delete("/v1/cameras/hall")


def test_every_manual_command(server, hall):
    moved = ptz(server, "move hall --pan -30 --tilt 5 --zoom 2")
    assert (moved["pan"], moved["tilt"], moved["zoom"]) == (-30, 5, 2)
    ptz(server, "preset hall store 0")
    assert ptz(server, "move hall --pan 10 --relative")["pan"] == -20
    assert ptz(server, "home hall")["pan"] == 0
    assert ptz(server, "preset hall recall 0")["pan"] == -30
    ptz(server, "preset hall erase 0")
    assert ptz(server, "limits hall --pan -10 10")["pan"] == -10
    assert ptz(server, "limits hall")["ranges"]["pan"] == [-100, 100]
    ptz(server, "drive hall --pan 5 --seconds 60")
    wait_for(lambda: ptz(server, "status hall")["pan"] > -9)
    ptz(server, "stop hall")
    wait_for(lambda: ptz(server, "info hall")["motion"] == "idle")
    settings = ptz(server, "settings hall white-balance=manual red_gain=200 backlight=on")
    assert (settings["red_gain"], settings["backlight"]) == (200, True)
    assert ptz(server, "trigger hall reset")["pan"] == 0
    assert [camera["id"] for camera in ptz(server, "list")] == ["hall"]
    ptz(server, "remove hall")
    assert ptz(server, "list") == []


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "complaint"),
    [
        ("POST", "/move", '{"pan": 120}', 422, "-100 to 100"),
        ("POST", "/move", '{"pan": NaN}', 422, "finite"),
        ("POST", "/drive", '{"pam": 3}', 422, "pam"),
        ("PUT", "/presets/-1", "", 422, "0 to 5"),
        ("PUT", "/limits", '{"pan": [5, -5]}', 422, "lower end first"),
        ("PATCH", "/settings", '{"focus": 5}', 422, "4096 to 33792"),
        ("PUT", "/follow", '{"stream": "nowhere"}', 404, "nowhere"),
        ("POST", "/calibrate", "", 422, "`stream`"),
        ("POST", "x/stop", "", 404, "hallx"),
    ],
)
def test_bad_requests(server, hall, method, path, body, status, complaint):
    headers = {"Content-Type": "application/json"}
    answer = server.http.request(method, hall + path, content=body, headers=headers)
    assert (answer.status_code, complaint in answer.json()["detail"]) == (status, True)


def test_following_from_start_to_the_streams_end(server, simulator, hall):
    ptz(server, "move hall --pan 20 --tilt 0 --zoom 1")
    with server.pulling("hall", simulator["video"][1]):
        refused = server.http.put(f"{hall}/follow", json={"stream": "hall", "person": "Nobody"})
        assert refused.status_code == 404
        ptz(server, "follow hall hall")
        wait_for(lambda: abs(ptz(server, "status hall")["pan"]) < 5)
        assert ptz(server, "stop hall")["follow"]["state"] == "suspended"
        assert ptz(server, "follow hall hall --framing signer")["follow"]["state"] != "suspended"
    wait_for(lambda: ptz(server, "status hall")["follow"] is None)


def test_sigterm_stops_a_camera_before_it_waits_for_requests(simulator, tmp_path):
    slowly = {"pan": 90, "speed": 2}
    with Server(tmp_path) as server, ThreadPoolExecutor(1) as threads:
        ptz(server, f"add hall {simulator['tcp']}")
        ptz(server, "move hall --pan 0")
        moving = threads.submit(server.http.post, "/v1/cameras/hall/move", json=slowly)
        wait_for(lambda: ptz(server, "status hall")["pan"] > 0)
        server.process.terminate()
        assert moving.result().json()["pan"] < 90  # answered as overruled, not cut off


def test_tune_saves_to_the_camera_only_what_is_better(server, hall, tmp_path, monkeypatch):
    monkeypatch.setattr("druide.ptz.tuning.CHECKING_WALKS", 1)
    monkeypatch.setattr("druide.ptz.tuning.search", lambda *_: {"gain": 0.5, "lead": 0})
    plot, output = tmp_path / "plot.png", tmp_path / "tuning.json"
    command = "tune", "hall", "--server", server.url, "--plot", plot, "--output", output
    assert "Nothing saved" in druide(*command).output
    assert plot.read_bytes().startswith(b"\x89PNG")
    assert (output.exists(), ptz(server, "status hall")["tuning"]) == (False, dict(Tuning()))
    monkeypatch.setattr("druide.ptz.tuning.Outcome.improved", True)
    assert druide(*command).exit_code == 0
    assert ptz(server, "status hall")["tuning"]["gain"] == 0.5
    assert ptz(server, "tuning hall")["tuning"] == dict(Tuning())
    assert ptz(server, f"tuning hall {output}")["tuning"]["gain"] == 0.5


def test_no_server_is_one_plain_line():
    run = druide("ptz", "--server", f"127.0.0.1:{free_port()}", "list")
    assert (run.exit_code, "druide serve" in run.output) == (1, True)


def test_a_crash_in_mid_drive_then_a_shutdown_in_mid_drive(tmp_path):
    device = Device(D100)
    with running_line(Line([device], BYTE_TIME), [serve_terminal]) as (url,):
        config = tmp_path / "druide.toml"
        config.write_text(f'[[cameras]]\nid = "hall"\nurl = "{url}"\n')
        with Server(tmp_path, "--config", config, workers=1) as server:

            def set_off():
                wait_for(lambda: ptz(server, "status hall")["online"])
                ptz(server, "drive hall --pan 2 --seconds 60")
                wait_for(lambda: device.moving)

            set_off()
            assert server.http.delete("/v1/cameras/hall").status_code == 409
            server.kill()
            assert device.moving
            server.start()
            wait_for(lambda: not device.moving, timeout=10)
            assert device.pan.position < 100
            set_off()
        wait_for(lambda: not device.moving, timeout=2)


def test_the_demo_follows_its_signer(tmp_path):
    with Server(tmp_path, "--demo", workers=1) as server:
        wait_for(lambda: ptz(server, "status demo")["follow"]["state"] == "following")
        wait_for(lambda: abs(ptz(server, "status demo")["pan"]) > 3)


def test_an_independent_client_drives_the_simulator():
    script = '"$0" link set lo up && exec "$1" -m tests.ptz.independent_client'
    command = [program("unshare"), "-rn", "sh", "-c", script, program("ip"), sys.executable]
    run = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=120)
    assert run.stdout == "driven\n", run.stderr
