import os
from urllib.parse import unquote, urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st

from druide.errors import DruideError
from druide.settings import load_settings
from druide.streams.urls import redact, with_login
from druide.wire.streams import Source

CONFIG = 'port = 9000\nworkers = 3\n[[streams]]\nid = "教室"\nurl = "clip.mp4"\nwith = ["skin"]\n'


@pytest.fixture
def load(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith("DRUIDE_")]:
        monkeypatch.delenv(name)

    def from_text(text, encoding="utf-8", **options):
        (tmp_path / "druide.toml").write_bytes(text.encode(encoding))
        return load_settings(tmp_path / "druide.toml", **options)

    return from_text


def test_the_command_line_beats_the_environment_which_beats_the_file(load, monkeypatch):
    monkeypatch.setenv("DRUIDE_PORT", "9001")
    monkeypatch.setenv("DRUIDE_TOKEN", "")
    settings = load(CONFIG, host=None)
    assert (settings.port, settings.workers, settings.needs_token) == (9001, 3, False)
    assert load(CONFIG, port=9002).port == 9002


def test_a_file_from_notepad_reads_the_same_and_paths_start_from_it(load, tmp_path):
    assert load(CONFIG.replace("\n", "\r\n"), "utf-8-sig") == load(CONFIG)
    assert load(CONFIG).streams[0].url == str(tmp_path / "clip.mp4")


@pytest.mark.parametrize(
    ("text", "encoding", "cause"),
    [
        ("prot = 1", "utf-8", "no setting 'prot'. Did you mean 'port'"),
        ("data-dir = 'x'", "utf-8", "Did you mean 'data_dir'"),
        (CONFIG + "mirror = true", "utf-8", "'streams.mirror'. Did you mean 'mirrored'"),
        (CONFIG + "port = 1", "utf-8", "above the first"),
        ("[streams]\nid = 'a'", "utf-8", r"\[\[streams\]\]"),
        ("port = 99999", "utf-8", "port: .* less than"),
        ("port = ", "utf-8", "not valid TOML"),
        (CONFIG, "cp932", "UTF-8"),
        (CONFIG, "utf-16", "UTF-8"),
        ("token = 'm4rker合言葉'", "utf-8", "token: use ASCII"),
        ("[[streams]]\nurl = 'rtsp://u:m4rker@h'", "utf-8", "id: Field required"),
    ],
)
def test_a_mistake_is_named_and_no_secret_is_quoted(load, text, encoding, cause):
    with pytest.raises(DruideError, match=cause) as caught:
        load(text, encoding)
    assert "m4rker" not in str(caught.value)


@given(st.text(min_size=1, max_size=30))
def test_any_password_arrives_as_typed_and_is_never_shown(password):
    url = with_login(Source(url="rtsp://camera:554/main?x=1", username="a@b", password=password))
    parts = urlsplit(url)
    assert (unquote(parts.username), unquote(parts.password)) == ("a@b", password)
    assert with_login(Source(url=url)) == url
    assert redact(url) == "rtsp://camera:554/main?x=1"


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("http://cam/video.cgi?user=a&pwd=x1&size=2", "http://cam/video.cgi?user=a&pwd=***&size=2"),
        ("rtsp://cam/user=a_password=x1_channel=1", "rtsp://cam/user=a_password=***"),
        ("rtsp://admin:p@ss/w#rd@cam/main", "rtsp://cam/main"),
    ],
)
def test_secrets_elsewhere_in_a_url_are_hidden(url, shown):
    assert redact(url) == shown
