import re

from playwright.sync_api import expect

from druide.signs.kana import CHARACTERS
from tests.drawn import holding, nobody_signing
from tests.needs import ROOT
from tests.web.browser import press, visit

NAME = '山田 <img src=x onerror="alert(1)"> & ?#%'


def test_the_chart_has_every_character_and_practice_checks_each_sign(page):
    page.get_by_role("link", name="Kana").click()
    expect(page.locator(".tile")).to_have_count(len(CHARACTERS))
    page.get_by_label("A word in kana").fill("イね")
    press(page, "Practise it")
    press(page, "Practise with the webcam")
    # The webcam spells あいう over and over: only い is what was asked for.
    expect(page.get_by_role("status")).to_contain_text("い is right")
    for kana in "うあい":
        expect(page.get_by_text(f"Your hand looks like {kana}")).to_be_visible()
    expect(page.locator(".tile.done b")).to_have_text(["い"])
    expect(page.locator(".sign-card .kana")).to_have_text("ね")


def test_a_signer_is_enrolled_step_by_step_and_the_name_stays_text(browser, server):
    def send(jpeg):
        file = {"name": "a.jpg", "mimeType": "image/jpeg", "buffer": jpeg}
        page.locator("input[type=file]").set_input_files(file)

    with visit(browser, f"{server.url}/#enrol", tolerate=["422"]) as page:
        page.get_by_label("Signer's name").fill(NAME)
        page.get_by_label("Kana to teach").fill("カ、ち")
        press(page, "Teach signs")
        expect(page.locator(".sign-card .kana")).to_have_text("か")
        send(nobody_signing())
        expect(page.get_by_role("alert")).to_contain_text("No hand was found")
        send(holding("か"))
        expect(page.get_by_role("status")).to_have_text("Step 2 of 2")
        press(page, "Skip")
        expect(page.locator(".enrolled li")).to_contain_text(f"{NAME}か×1")

        page.get_by_role("link", name="Live").click()
        page.get_by_role("combobox", name="Signer").select_option(NAME)
        with page.expect_response(re.compile("signer=")) as answer:
            send(holding("か"))
        assert answer.value.ok

        page.get_by_role("link", name="Enrol").click()
        press(page, "Forget the samples of か")
        expect(page.locator(".enrolled li")).not_to_contain_text("か×1")
        press(page, "Forget")
        expect(page.locator(".enrolled li")).to_have_count(0)
    assert server.http.get("/v1/signers").json() == []


def test_a_person_is_enrolled_from_the_webcam(page, server):
    page.get_by_role("link", name="Enrol").click()
    page.get_by_label("Person's name").fill(NAME)
    press(page, "Enrol a face")
    press(page, "Record")
    expect(page.get_by_role("status")).to_have_text("Step 2 of 5")
    press(page, "Finish")
    assert server.http.get("/v1/people").json() == [{"name": NAME, "photos": 1}]
    press(page, "Forget")
    expect(page.locator(".enrolled li")).to_have_count(0)


def test_every_view_fits_a_phone_in_japanese_and_names_its_controls(browser, server):
    unnamed = """() => [...document.querySelectorAll("input, select, button, a")]
        .filter((e) => e.checkVisibility() && !(e.ariaLabel || e.labels?.length || e.textContent))
        .map((e) => e.outerHTML)"""
    phone = {"viewport": {"width": 340, "height": 700}, "locale": "ja-JP"}
    with visit(browser, f"{server.url}/", **phone) as page:
        for tab in ["ストリーム", "カメラ", "指文字", "登録", "ライブ"]:
            page.get_by_role("link", name=tab, exact=True).press("Enter")
            expect(page).to_have_title(f"{tab} · druide")
            expect(page.get_by_role("link", name=tab, exact=True)).to_be_focused()
            expect(page.locator("main .card").last).to_be_visible()
            assert page.evaluate("document.documentElement.scrollWidth") == 340
            assert page.evaluate(unnamed) == []
        press(page, "English")
        page.reload()
        expect(page.get_by_role("button", name="Webcam")).to_be_visible()


def test_every_text_has_its_japanese_and_none_is_left_over():
    folder = ROOT / "clients" / "web" / "js"
    sources = "".join(path.read_text("utf-8") for path in folder.rglob("*.js"))
    dictionary = (folder / "japanese.js").read_text("utf-8")
    japanese = dict(re.findall(r'^  "(.+?)":\s+"(.+)",$', dictionary, re.MULTILINE))
    assert set(re.findall(r'\bt\(\s*"(.+?)"', sources)) == set(japanese)
    for english, text in japanese.items():
        assert set(re.findall(r"\{\w+\}", english)) == set(re.findall(r"\{\w+\}", text))
