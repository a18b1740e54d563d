from playwright.sync_api import expect

from tests.web.browser import as_webcam, chromium, press, visit


def test_a_word_fingerspelled_at_the_webcam_appears_in_the_transcript(data, server, tmp_path):
    # At half speed, so that a busy machine still gets enough pictures of each sign.
    word = data / "jsl" / "meyu" / "words" / "000.mp4"
    webcam = as_webcam(word, tmp_path / "word.y4m", "setpts=2*PTS", "fps=15")
    with chromium(webcam) as browser, visit(browser, f"{server.url}/") as page:
        press(page, "Webcam")
        expect(page.get_by_role("log")).to_contain_text("あいうえお")
