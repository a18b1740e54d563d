"""Requests drawn from the OpenAPI schema, valid and not, never get a 5xx."""

import json
from urllib.parse import quote

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from hypothesis_jsonschema import from_schema

from druide.api.server import ROUTERS
from tests.rtsp import http_camera
from tests.server import Server, free_port

OPERATIONS = sorted(
    (method, route.path)
    for router in ROUTERS
    for route in router.routes
    for method in getattr(route, "methods", [])
)
ANY_JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text(max_size=8)
    | st.sampled_from(["\ud800", "\0", 10**30]),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=4), inner, max_size=2)
    ),
    max_leaves=3,
)
KNOWN = "known"


@pytest.fixture(scope="module")
def target(tmp_path_factory, jpeg):
    """A server with a stream and a simulated camera, and the only URLs that may be sent to it."""
    with (
        http_camera(jpeg, rate=2) as video,
        Server(tmp_path_factory.mktemp("schema"), "--demo", max_streams=1000) as server,
    ):
        closed = f"127.0.0.1:{free_port()}"
        urls = [
            f"{video}/video",
            f"{video}/page",
            f"rtsp://{closed}/",
            f"tcp://{closed}",
            "",
            "x://",
        ]
        # The camera is wanted, and the cost of its video is not.
        server.http.delete("/v1/streams/demo").raise_for_status()
        yield server, server.http.get("/openapi.json").json(), urls


def confined(body, urls, draw):
    """Whatever was drawn, an address is one of the test's own."""
    if isinstance(body, dict) and isinstance(body.get("url"), str):
        return body | {"url": draw(st.sampled_from(urls))}
    return body


def draw_body(draw, operation, values, urls, jpeg):
    content = operation.get("requestBody", {}).get("content", {})
    if "application/json" in content:
        body = draw(values(content["application/json"]["schema"]))
        if isinstance(body, dict) and body and draw(st.booleans()):
            body[draw(st.sampled_from(sorted(body)))] = draw(ANY_JSON)
        text = json.dumps(confined(body, urls, draw))
        text = draw(st.sampled_from([text, text, text, text[:-1], "null"]))
        return {"content": text, "headers": {"Content-Type": "application/json"}}
    if content:
        picture = draw(
            st.just(jpeg) | st.integers(0, 2000).map(lambda end: jpeg[:end]) | st.binary()
        )
        return draw(st.sampled_from([{"content": picture}, {"files": {"image": picture}}]))
    return {}


@pytest.mark.parametrize(("method", "path"), OPERATIONS)
def test_no_request_gets_a_5xx(target, jpeg, method, path):
    server, schema, urls = target
    operation = schema["paths"][path][method.lower()]
    strategies = {}

    def values(part):
        if (key := json.dumps(part)) not in strategies:
            strategies[key] = from_schema(part | {"components": schema["components"]})
        return strategies[key]

    @settings(max_examples=20, suppress_health_check=list(HealthCheck), phases=[Phase.generate])
    @given(st.data())
    def run(data):
        url, query = path, {}
        for parameter in operation.get("parameters", []):
            value = values(parameter["schema"]) | st.text(max_size=8)
            if parameter["in"] == "path":
                text = quote(str(data.draw(st.sampled_from([KNOWN, "demo"]) | value)), safe="")
                url = url.replace(f"{{{parameter['name']}}}", text)
            elif parameter.get("required") or data.draw(st.integers(0, 3)) == 0:
                query[parameter["name"]] = data.draw(value)
        body = draw_body(data.draw, operation, values, urls, jpeg)
        with server.http.stream(method, url, params=query, **body) as response:
            assert response.status_code < 500, (response.read(), server.log[-3000:])

    server.http.post("/v1/streams", json={"id": KNOWN, "url": urls[0]})
    server.wait_for_state(KNOWN, "live")
    run()
    for stream in server.http.get("/v1/streams").json():
        if stream["id"] != KNOWN or method == "PATCH":
            server.http.delete(f"/v1/streams/{stream['id']}")
    for camera in server.http.get("/v1/cameras").json():
        server.http.delete(f"/v1/cameras/{camera['id']}")
    assert "Traceback" not in server.log
