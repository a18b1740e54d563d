import re

from playwright.sync_api import expect

from tests.drawn import spell
from tests.proxy import behind_nginx
from tests.server import Server
from tests.web.browser import press, visit

TOKEN = "s3cret-marker"
KEEP_THE_SOCKET = """WebSocket = class extends WebSocket {
    constructor(...parameters) { window.socket = super(...parameters); }
}"""


def sign_in(page, token=TOKEN):
    page.get_by_label("Token").fill(token)
    page.keyboard.press("Enter")


def test_signing_in_behind_a_proxy_under_a_prefix(browser, tmp_path):
    with behind_nginx(tmp_path, token=TOKEN) as (_, public), visit(browser, f"{public}/") as page:
        urls = []
        page.on("request", lambda request: urls.append(request.url))
        page.on("websocket", lambda socket: urls.append(socket.url))
        expect(page.get_by_text("druide token")).to_be_visible()
        sign_in(page, f" {TOKEN} ")
        press(page, "Webcam")
        expect(page.locator("dl")).to_contain_text("1 / 1")

        page.get_by_role("link", name="API").click()
        page.get_by_text("/v1/analyze", exact=True).first.click()
        page.get_by_role("link", name="FrameResult").first.click()
        expect(page.locator("#FrameResult")).to_have_attribute("open", "")

        page.get_by_role("link", name="druide").click()
        press(page, "Sign out")
        expect(page.get_by_label("Token")).to_be_visible()
    assert all("/druide/" in url and TOKEN not in url for url in urls)


def test_a_wrong_token_an_insecure_origin_and_a_lost_server_say_what_to_do(browser, tmp_path):
    with Server(tmp_path, token=TOKEN) as server:
        server.stop()
        server.settings["public_url"] = insecure = f"http://insecure.test:{server.port}"
        server.start()
        with visit(browser, f"{insecure}/", tolerate=["401"]) as page:
            for wrong in ["wrong", "ちがう"]:
                sign_in(page, wrong)
                expect(page.get_by_role("alert")).to_contain_text("not this server's token")
            sign_in(page)
            press(page, "Webcam")
            expect(page.get_by_role("alert")).to_contain_text("HTTPS")

        with visit(browser, f"{server.url}/", tolerate=["ERR_", "WebSocket"]) as page:
            sign_in(page)
            press(page, "Webcam")
            expect(page.locator("dl")).to_contain_text("1 / 1")
            server.kill()
            expect(page.get_by_role("alert")).to_contain_text("connection to the server is lost")
            server.start()
            expect(page.get_by_role("alert")).to_have_count(0)
            expect(page.locator("dl")).to_contain_text("1 / 1")


def test_captions_lose_nothing_across_a_disconnect_and_a_restart(browser, tmp_path):
    with (
        Server(tmp_path, token=TOKEN) as server,
        server.socket("/v1/live?id=hall&drop=false") as live,
    ):
        with visit(browser, f"{server.url}/#streams") as console:
            sign_in(console)
            console.get_by_text("Captions for OBS").click()
            press(console, "Make a link")
            link = console.get_by_label("Captions link").input_value()

        refusals = ["ERR_", "WebSocket", "401"]
        with visit(browser, f"{link}&hold=0", tolerate=refusals) as page:
            page.add_init_script(KEEP_THE_SOCKET)
            page.reload()
            captions = page.get_by_role("log")
            spell(live, "あい")
            expect(captions).to_have_text("あい")
            assert page.evaluate("getComputedStyle(document.body).background").startswith(
                "rgba(0, 0, 0, 0)"
            )

            page.context.set_offline(True)
            page.evaluate("socket.close()")  # Going offline alone leaves open sockets be.
            spell(live, "う", start=10)
            expect(captions).to_have_text("あい")
            page.context.set_offline(False)
            expect(captions).to_have_text(re.compile("^あい ?う$"))

            server.kill()
            with server.start().socket("/v1/live?id=hall&drop=false") as again:
                spell(again, "あい")
                expect(captions).to_have_text(re.compile("^あい ?う ?あい$"))
                server.http.delete("/v1/streams/hall/key")
                expect(page.get_by_role("alert")).to_contain_text("Make a new one")
