import json
import os
import subprocess

import pytest

from druide.errors import DruideError
from druide.streams.sources import read_source
from druide.wire.streams import Source
from tests.needs import ROOT, program
from tests.server import free_port, wait_for


def services(*profiles, named=()):
    command = [program("docker-compose"), *profiles, "config", "--format", "json", *named]
    return json.loads(subprocess.check_output(command, cwd=ROOT))["services"]


def test_by_default_one_server_is_published_on_loopback_with_a_volume():
    ((name, server),) = services().items()
    assert name == "druide"
    assert [(port["host_ip"], port["target"]) for port in server["ports"]] == [("127.0.0.1", 8000)]
    assert [volume["target"] for volume in server["volumes"]] == ["/data"]


def test_profiles_add_devices_with_their_groups_and_open_only_sonys_port():
    found = services("--profile", "*")
    for name, devices in [("serial", 1), ("capture", 1), ("serial-capture", 2)]:
        assert len(found[name]["devices"]) == len(found[name]["group_add"]) == devices
    opened = [
        (name, port["target"], port["protocol"])
        for name, service in found.items()
        for port in service.get("ports", [])
        if port.get("host_ip") != "127.0.0.1"
    ]
    assert opened == [("visca-ip", 52381, "udp")]
    assert all("RAY_AUTH_TOKEN" in found[name]["environment"] for name in ("ray-head", "ray-node"))
    assert found["ray-node"]["build"]["args"] == {"EXTRAS": "[ray]"}


@pytest.mark.parametrize(
    "named", ["serial", "capture", "serial-capture", "visca-ip", "ray-head ray-node"]
)
def test_a_server_started_by_name_is_the_only_one_on_the_port(named):
    found = services(named=named.split())
    assert set(found) == set(named.split())
    ports = [port["published"] for service in found.values() for port in service.get("ports", [])]
    assert ports.count("8000") == 1


def test_the_sample_profile_adds_its_camera_to_the_usual_server():
    assert set(services("--profile", "sample")) == {"druide", "camera", "sample-clip"}


def test_the_sample_cameras_configuration_serves_its_clip(tmp_path, clips):
    program("ffmpeg")
    (tmp_path / "signer.mp4").symlink_to(clips["h264"])
    address = f"127.0.0.1:{free_port()}"

    def first_frame():
        try:
            return next(read_source(Source(url=f"rtsp://{address}/signer")))
        except DruideError:
            return None

    command = [program("mediamtx"), ROOT / "docker" / "mediamtx.yml"]
    environment = {**os.environ, "MTX_RTSPADDRESS": address}
    with subprocess.Popen(command, cwd=tmp_path, env=environment) as camera:
        try:
            assert wait_for(first_frame).frame.width == 480
        finally:
            camera.terminate()
