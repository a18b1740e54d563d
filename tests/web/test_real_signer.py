from playwright.sync_api import expect

from tests.web.browser import as_webcam, chromium, press, visit


def test_a_word_fingerspelled_at_the_webcam_appears_in_the_transcript(data, server, tmp_path):
    word = data / "jsl" / "meyu" / "words" / "000.mp4"
    # It plays in a loop, which gives a busy machine more tries. A dark second parts them.
    webcam = as_webcam(word, tmp_path / "word.y4m", "tpad=stop_duration=1")
    with chromium(webcam) as browser, visit(browser, f"{server.url}/") as page:
        press(page, "Webcam")
        expect(page.get_by_role("log")).to_contain_text("あいうえお")
