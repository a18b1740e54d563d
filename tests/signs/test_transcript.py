import io

import av

from druide.signs.transcript import join_text, webvtt
from druide.wire.results import Spelled


def word(text, start, hand=1, face=None):
    return [
        Spelled(
            seq=0,
            kana=kana,
            romaji="",
            starts_word=index == 0,
            hand=hand,
            face=face,
            start=start + index,
            end=start + index + 0.5,
            score=1,
        )
        for index, kana in enumerate(text)
    ]


def test_words_are_parted_by_spaces_and_signers_do_not_interleave():
    both = sorted(
        word("やま", 0) + word("うみ", 0.2, hand=2) + word("そら", 5), key=lambda c: c.end
    )
    assert join_text(both) == "やま うみ そら"
    assert join_text(both[2:]) == "ま み そら"
    assert join_text([]) == ""


def test_a_cue_lingers_until_the_next_word():
    assert webvtt(word("やま", 3599) + word("か", 3601, face=4)) == (
        "WEBVTT\n\n"
        "00:59:59.000 --> 01:00:01.000\nやま\n\n"
        "01:00:01.000 --> 01:00:03.500\n<v Signer 4>か\n"
    )


def test_ffmpeg_reads_the_subtitles_and_a_long_word_is_cut_into_lines():
    with av.open(io.BytesIO(webvtt(word("あい" * 15, 1)).encode())) as subtitles:
        cues = [(p.pts, p.duration, bytes(p).decode()) for p in subtitles.demux() if p.size]
    assert cues == [(1000, 20_000, "あい" * 10), (21_000, 11_500, "あい" * 5)]
