"""The Python client, against a real server."""

import itertools
import pickle
import typing

import numpy as np
import pytest

from druide_client import Client, FrameResult, RefusedError, UnreachableError, options
from druide_client.link import parse
from druide_client.wire import cameras, streams
from druide_client.wire.options import PictureOptions
from tests.drawn import holding, spelling
from tests.rtsp import http_camera
from tests.server import PATIENCE, Server, free_port, wait_for
from tests.simulator import simulated_camera


@pytest.fixture
def client(server):
    with Client(server.url, "", timeout=PATIENCE) as opened:
        yield opened


def spell(live, text, start=0):
    results = [live.analyze(jpeg, start + time) for jpeg, time in spelling(text)]
    return "".join(character.kana for result in results for character in result.spelled)


def take(characters, count):
    return "".join(character.kana for character in itertools.islice(characters, count))


def test_a_picture_is_a_path_or_bytes_and_options_arrive(client, tmp_path):
    path = tmp_path / "写真 1.jpg"
    path.write_bytes(holding("か"))
    result = client.analyze(str(path))
    assert (result.hands[0].sign.kana, result.hands[0].side, result.skin) == ("か", "right", None)
    result = client.analyze(holding("か"), mirrored=True, extras=["skin", "direction"], signer=None)
    assert result.hands[0].side == "left"
    assert result.skin and result.faces[0].direction
    assert client.skin(path, output="likelihood").startswith(b"\x89PNG")


def test_mistakes_are_explained(client):
    with pytest.raises(RefusedError, match="JPEG") as refused:
        client.analyze(b"no picture")
    assert pickle.loads(pickle.dumps(refused.value)).status == 415
    with pytest.raises(RefusedError, match="mirored"):
        client.analyze(holding("か"), mirored=True)
    with pytest.raises(TypeError, match="imencode"):
        client.analyze(np.zeros((8, 8, 3), np.uint8))
    with pytest.raises(RefusedError, match="no signer"):
        client.live(signer="nobody")
    with pytest.raises(RefusedError, match="no stream"):
        next(client.stream("nothing").events(after=0))
    with pytest.raises(ValueError, match="not a name"):
        client.stream("..")
    with pytest.raises(UnreachableError, match="druide serve"):
        Client(f"http://127.0.0.1:{free_port()}").streams()


def test_live_frames_are_spelled_and_a_bad_one_does_not_end_them(client):
    with client.live() as live:
        with pytest.raises(RefusedError):
            live.analyze(b"no picture", 0)
        assert spell(live, "あい") == "あい"
        for jpeg, time in spelling("う"):
            live.send(jpeg, 10 + time)
        assert [character.kana for character in live.end()] == ["う"]


def test_a_streams_life(client):
    with http_camera(holding("か")) as camera:
        stream = client.add_stream("玄関", f"{camera}/video", max_fps=5)
        events = stream.events()
        result = next(event for event in events if isinstance(event, FrameResult))
        assert (result.source, len(result.faces)) == ("玄関", 1)
        assert stream.snapshot(overlay=True).startswith(b"\xff\xd8")
        changed = stream.change(max_fps=None, extras=["direction"])
        assert (changed.max_fps, changed.extras) == (None, ["direction"])
        assert [info.id for info in client.streams()] == ["玄関"]
        stream.delete()
        assert list(events)[-1].state == "closed"


def test_characters_come_once_each_across_a_restart_until_the_key_is_revoked(tmp_path):
    with Server(tmp_path, token="s3cret") as server:
        with pytest.raises(RefusedError, match="druide token"):
            Client(server.url, "").streams()
        owner = Client(server.url, "s3cret", timeout=PATIENCE)
        with owner.live("hall") as live:
            spell(live, "う")
            reader = Client(server.url, owner.stream("hall").make_key().key)
            characters = reader.stream("hall").spelled()
            spell(live, "あい", start=10)
            assert take(characters, 2) == "あい"
            server.kill()

        server.start()
        # More characters than before the restart, so that `seq` alone would mislead.
        with owner.live("hall") as live:
            assert spell(live, "あい") + spell(live, "あい", start=10) == "あいあい"
            assert take(characters, 4) == "あいあい"
            impatient = owner.stream("hall").spelled(after=3, give_up_after=0.5)
            assert take(impatient, 1) == "い"
            owner.stream("hall").revoke_key()
            with pytest.raises(RefusedError, match=r"token|key"):
                next(characters)
            server.kill()
            with pytest.raises(UnreachableError):
                next(impatient)


def test_a_camera_is_steered_and_follows(client):
    with simulated_camera() as (control, video):
        camera = client.add_camera("stage", control, limits=cameras.Limits(pan=(-30, 30)))
        stream = client.add_stream("stage", video)
        try:
            wait_for(lambda: camera.status().online)
            assert camera.move(pan=8, tilt=1).pan == pytest.approx(8, abs=0.2)
            camera.store_preset(0)
            assert camera.home().pan == pytest.approx(0, abs=0.2)
            camera.drive(pan=-10, seconds=30)
            wait_for(lambda: camera.status().pan < -1)
            camera.stop()
            assert camera.recall_preset(0).pan == pytest.approx(8, abs=0.2)
            assert camera.change_settings(cameras.CameraSettings(backlight=True)).backlight
            assert camera.follow("stage", aim=(0.5, 0.4)).follow.aim == (0.5, 0.4)
            wait_for(lambda: abs(camera.status().pan) < 3)
            camera.stop_following()
            assert [status.follow for status in client.cameras()] == [None]
        finally:
            camera.delete()
            stream.delete()


def test_enrolments(client):
    name = "A? #1 山田"
    assert client.add_sample(name, "か", holding("か")) in client.signers()
    assert client.add_photo(name, holding("か")).name == name
    client.forget_samples(name, "か")
    assert client.signers()[0].samples == {}
    client.forget_signer(name)
    client.forget_person(name)
    assert client.signers() + client.people() == []


def test_what_a_newer_server_adds_is_ignored():
    assert parse(cameras.Limits, '{"pan": [-1, 1], "roll": [-2, 2]}').pan == (-1, 1)


@pytest.mark.parametrize(
    ("keywords", "model", "elsewhere"),
    [
        (options.PictureKeywords, PictureOptions, []),
        (options.LiveKeywords, streams.LiveOptions, ["id", "drop", "max_fps"]),
        (options.SourceKeywords, streams.StreamSpec, ["id", "url"]),
        (options.CameraKeywords, cameras.CameraSpec, ["id", "url", "follow"]),
        (options.MoveKeywords, cameras.Move, []),
        (options.DriveKeywords, cameras.Drive, []),
        (options.FollowKeywords, cameras.Follow, ["stream"]),
    ],
)
def test_the_keywords_are_the_wire_types_fields(keywords, model, elsewhere):
    assert {*typing.get_type_hints(keywords), *elsewhere} == set(model.model_fields)
