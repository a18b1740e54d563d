import asyncio
import contextlib
import json
import re
import subprocess

import httpx
import pytest
from fastapi.routing import APIWebSocketRoute
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from druide import credentials
from druide.api.guard import Guard
from druide.api.server import ROUTERS
from druide.settings import Settings
from druide.store import Store
from tests.proxy import behind_nginx
from tests.server import DRUIDE, clean_environment, receive
from tests.service.test_live import kana, push


def bearer(secret):
    return {"Authorization": f"Bearer {secret}"}


def handshake(server, path="/v1/live", headers=None, **options):
    try:
        with server.socket(path, additional_headers=headers or {}, **options):
            return 101
    except InvalidStatus as refusal:
        return refusal.response.status_code


def ask(server, path, headers=None, method="GET"):
    return httpx.request(method, server.url + path, headers=headers, trust_env=False, timeout=60)


def test_every_route_but_health_needs_the_token(guarded):
    routes = [route for router in ROUTERS for route in router.routes]
    assert sum(isinstance(route, APIWebSocketRoute) for route in routes) >= 2
    with httpx.Client(base_url=guarded.url, trust_env=False) as stranger:
        for headers in ({}, bearer("wrong"), bearer(guarded.settings["token"][:-1])):
            assert stranger.get("/openapi.json", headers=headers).status_code == 401
            for route in routes:
                path = re.sub(r"{.*?}", "1", route.path)
                if isinstance(route, APIWebSocketRoute):
                    assert handshake(guarded, path, headers) == 401
                for method in getattr(route, "methods", []):
                    expected = 200 if path in ("/healthz", "/readyz") else 401
                    assert stranger.request(method, path, headers=headers).status_code == expected
        assert stranger.get("/").status_code == 200
        assert stranger.get("/healthz").headers["www-authenticate"] == "Bearer"
    assert "www-authenticate" not in guarded.http.get("/healthz").headers
    assert handshake(guarded, headers=guarded.headers) == 101


@pytest.mark.parametrize(
    ("headers", "allowed"),
    [
        ({"Host": "localhost:1234"}, True),
        ({"Host": "[::1]:1234"}, True),
        ({"Host": "localhost:1234", "Origin": "http://localhost:1234"}, True),
        ({"Host": "rebound.example"}, False),
        (
            {"Host": "127.0.0.1.rebound.example", "Origin": "http://127.0.0.1.rebound.example"},
            False,
        ),
        ({"Origin": "http://other.example"}, False),
        ({"Origin": "http://127.0.0.1:1"}, False),
        ({"Origin": "null"}, False),
        ({"X-Forwarded-For": "192.0.2.1"}, False),
        ({"Forwarded": "for=192.0.2.1"}, False),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "image"}, False),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, True),
    ],
)
def test_without_a_token_other_sites_and_proxies_are_refused(server, headers, allowed):
    assert server.http.get("/v1/streams", headers=headers).status_code == (200 if allowed else 403)
    if "Host" not in headers:
        assert handshake(server, headers=headers) == (101 if allowed else 403)


def test_a_listed_origin_passes_and_an_unlisted_one_fails_even_with_the_token(guarded):
    for origin in ("https://studio.example", "http://localhost:3000"):
        assert handshake(guarded, headers=guarded.headers, origin=origin) == 101
        answer = guarded.http.get("/v1/streams", headers={"Origin": origin})
        assert answer.headers["access-control-allow-origin"] == origin
    assert handshake(guarded, headers=guarded.headers, origin="http://studio.example") == 403


def test_a_browser_signs_in_with_no_token_in_a_url_or_a_log(guarded):
    token = guarded.settings["token"]
    answer = ask(guarded, "/v1/session", guarded.headers, "POST")
    cookie = answer.headers["set-cookie"]
    assert "HttpOnly" in cookie
    assert "SameSite=strict" in cookie
    session = {"Cookie": cookie.partition(";")[0]}
    assert ask(guarded, "/v1/streams", session).status_code == 200
    assert handshake(guarded, headers=session) == 101
    assert handshake(guarded, headers={"Cookie": session["Cookie"].replace("=", "=9")}) == 401
    assert handshake(guarded, subprotocols=["druide", f"token.{token}"]) == 101
    assert handshake(guarded, f"/v1/live?token={token}") == 401
    assert ask(guarded, f"/v1/streams?token={token}").status_code == 401
    assert token not in cookie + guarded.log + guarded.http.get("/metrics").text
    assert "debug" in {json.loads(line)["level"] for line in guarded.log.splitlines()}


def test_a_session_ends_with_its_time_or_its_token(tmp_path, monkeypatch):
    store = Store(tmp_path)

    def with_token(token):
        return credentials.Credentials(Settings(token=token), store)

    session = with_token("old").new_session()
    assert with_token("old").is_session(session)
    assert not with_token("new").is_session(session)
    monkeypatch.setattr(credentials, "SESSION_SECONDS", -1)
    assert not with_token("old").is_session(with_token("old").new_session())


def test_a_caption_key_reads_one_streams_text_until_revoked(guarded, jpegs):
    with (
        guarded.socket("/v1/live?id=stage&drop=false", max_queue=None) as stage,
        guarded.socket("/v1/live?id=office"),
        contextlib.ExitStack() as later,
    ):
        key = guarded.http.post("/v1/streams/stage/key").json()["key"]
        as_browser = {"subprotocols": ["druide", f"key.{key}"]}
        captions = later.enter_context(
            guarded.socket("/v1/streams/stage/events", additional_headers={}, **as_browser)
        )
        push(stage, jpegs)
        assert ask(guarded, "/v1/session", bearer(key)).json()["stream"] == "stage"
        assert ask(guarded, "/v1/streams/stage/transcript", bearer(key)).json()["text"] == "あいう"
        for method, path in [
            ("GET", "/v1/streams/office/transcript"),
            ("GET", "/v1/streams/stage/snapshot.jpg"),
            ("GET", "/v1/streams/stage"),
            ("DELETE", "/v1/streams/stage/transcript"),
            ("POST", "/v1/session"),
        ]:
            assert ask(guarded, path, bearer(key), method).status_code == 403
        assert handshake(guarded, "/v1/live", **as_browser) == 403

        assert guarded.http.delete("/v1/streams/stage/key").status_code == 204
        seen = [json.loads(message) for message in captions]
        with pytest.raises(ConnectionClosed):
            receive(captions)
        assert handshake(guarded, "/v1/streams/stage/events", **as_browser) == 401
    assert {message["type"] for message in seen} == {"state", "spelled"}
    assert kana(seen) == "あいう"
    assert key not in guarded.log
    assert key.encode() not in (guarded.data_dir / "druide.sqlite3").read_bytes()


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "192.0.2.7", "camera-pc"])
def test_any_address_but_loopback_needs_a_token(tmp_path, host):
    """Without listening there: the guard alone is asked."""
    settings = Settings(host=host)
    store = Store(tmp_path)

    async def route(scope, receive, send):
        await send({"type": "http.response.start", "status": 204})
        await send({"type": "http.response.body"})

    async def status(headers):
        transport = httpx.ASGITransport(
            Guard(route, settings, credentials.Credentials(settings, store))
        )
        async with httpx.AsyncClient(transport=transport, base_url="http://camera-pc") as client:
            return (await client.get("/v1/streams", headers=headers)).status_code

    assert asyncio.run(status({})) == 401
    assert asyncio.run(status(bearer(credentials.token_of(settings, store)))) == 204


def test_behind_nginx_under_a_prefix_with_the_manuals_configuration(tmp_path, jpeg):
    with behind_nginx(tmp_path) as (server, public):
        environment = clean_environment(data_dir=server.data_dir)
        token = subprocess.check_output([*DRUIDE, "token"], env=environment, text=True).strip()
        with httpx.Client(trust_env=False, timeout=60) as browser:
            use_through_proxy(browser, public, token, jpeg)
        # A proxy that strips the prefix works as well.
        assert ask(server, "/v1/streams", bearer(token)).status_code == 200
    assert token not in server.log


def use_through_proxy(browser, public, token, jpeg):
    origin = public.removesuffix("/druide")
    page = browser.get(public, follow_redirects=True)
    asset = re.search(r'"(static/.*?)"', page.text)[1]
    assert browser.get(page.url.join(asset)).status_code == 200
    assert browser.get(f"{public}/v1/streams").status_code == 401
    signed_in = browser.post(f"{public}/v1/session", headers={**bearer(token), "Origin": origin})
    assert "Path=/druide" in signed_in.headers["set-cookie"]
    assert browser.post(f"{public}/v1/analyze", content=jpeg + bytes(2**21)).json()["faces"]
    assert browser.get(f"{public}/openapi.json").json()["servers"] == [{"url": public}]

    cookie = {"Cookie": signed_in.headers["set-cookie"].partition(";")[0]}
    url = public.replace("http", "ws") + "/v1/live?id=far"
    with connect(url, origin=origin, additional_headers=cookie, proxy=None) as live:
        live.send(jpeg)
        assert receive(live)["faces"]
        key = browser.post(f"{public}/v1/streams/far/key").json()
        assert key["url"] == f"{public}/captions#key={key['key']}"
