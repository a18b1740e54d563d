"""Run by test_ray.py, inside a network namespace. The tests share one cluster, in this order."""

import subprocess
import time

import pytest

from druide.ptz.profile import load_profile
from druide.ptz.simulator.device import Device
from druide.ptz.simulator.line import Line
from druide.ptz.simulator.ports import serve_terminal
from druide.ptz.simulator.studio import running_line
from tests.ray_cluster import is_isolated, ray_cluster
from tests.rtsp import LOGIN
from tests.server import DRUIDE, Server, clean_environment, free_port, receive, wait_for
from tests.service.test_live import kana, push
from tests.service.test_workers import tracks

pytestmark = pytest.mark.skipif(not is_isolated(), reason="run it through test_ray.py")


@pytest.fixture(scope="module")
def cluster():
    with ray_cluster() as running:
        yield running


@pytest.fixture(scope="module")
def front(cluster, tmp_path_factory):
    with Server(tmp_path_factory.mktemp("front"), "--ray", cluster.address, worker_timeout=8) as up:
        yield up


def test_an_unreachable_cluster_is_a_clear_error(tmp_path):
    command = [*DRUIDE, "serve", "--ray", f"127.0.0.1:{free_port()}"]
    environment = clean_environment(data_dir=tmp_path, port=0)
    run = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert run.returncode == 1
    assert run.stderr.startswith("druide: No Ray cluster answers at")


def test_results_equal_the_local_pools_with_enrolments_too(front, server, jpegs, jpeg):
    def results(where):
        where.http.post("/v1/signers/odd/samples?kana=さ", content=jpeg).raise_for_status()
        with where.socket("/v1/live?drop=false", max_queue=None) as socket:
            video = push(socket, jpegs)
        return video, where.http.post("/v1/analyze?signer=odd", content=jpeg).json()

    video, still = results(front)
    assert kana(video) == "あいう"
    assert (video, still) == results(server)
    assert still != front.http.post("/v1/analyze", content=jpeg).json()


@pytest.fixture
def head(front):
    """A simulated PTZ camera on a pseudo-terminal of the front's."""
    device = Device(load_profile())
    with running_line(Line([device]), [serve_terminal]) as (url,):
        front.http.post("/v1/cameras", json={"id": "ptz", "url": url}).raise_for_status()
        wait_for(lambda: front.http.get("/v1/cameras/ptz").json()["online"])
        yield device
        front.http.delete("/v1/cameras/ptz")


def test_streams_spread_to_a_new_node_and_outlive_it(cluster, front, camera, head):
    node = cluster.add_node(num_cpus=1, object_store_memory=10**8)

    def lands_on_the_new_node():
        front.http.delete("/v1/streams/far")
        fields = {"id": "far", "url": camera.url("h264"), **LOGIN}
        return node.node_id.startswith(
            front.http.post("/v1/streams", json=fields).json()["worker"][:8]
        )

    with front.pulling("near", camera.url("h264"), max_fps=1, **LOGIN):
        wait_for(lands_on_the_new_node)
        assert front.wait_for_state("near", "live")["worker"] != front.stream("far")["worker"]
        with front.socket("/v1/streams/far/events", max_queue=None) as events:
            before = [receive(events, "frame")]
            while not before[-1]["spelled"]:
                before.append(receive(events, "frame"))
            # The clip does not answer the camera's moves, so a following camera keeps turning.
            front.http.put("/v1/cameras/ptz/follow", json={"stream": "far"}).raise_for_status()
            wait_for(lambda: head.moving, "following")
            killed = time.monotonic()
            cluster.remove_node(node, allow_graceful=False)
            while (message := receive(events))["type"] == "frame":
                before.append(message)
            assert message["state"] == "retrying"
            wait_for(lambda: not head.moving, "the stop", timeout=5)
            receive(events, "state", state="live")
            print(f"Live again after {(away := time.monotonic() - killed):.1f} s")
            after = [receive(events, "frame")]
            while not after[-1]["spelled"]:
                after.append(receive(events, "frame"))
        wait_for(lambda: front.http.get("/v1/cameras/ptz").json()["follow"]["state"] == "following")
        assert front.stream("far")["worker"] == front.stream("near")["worker"]
    assert away < 30
    assert min(t for f in after for t in tracks(f)) > max(t for f in before for t in tracks(f))
    numbers = [one["seq"] for frame in before + after for one in frame["spelled"]]
    assert numbers == list(range(numbers[0], numbers[0] + len(numbers)))


def test_it_stops_cleanly(front):
    assert front.stop() == 0
    assert "Traceback" not in front.log
