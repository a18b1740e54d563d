"""Spelled characters as text and as WebVTT subtitles."""

from collections.abc import Iterable
from itertools import pairwise

from druide.wire.results import Spelled

_LINGER_SECONDS = 2.0
_LINE_CHARACTERS = 20


def words(characters: Iterable[Spelled]) -> list[list[Spelled]]:
    """Whole words in the order that they began, even where two signers spelled at once."""
    found: list[list[Spelled]] = []
    open_words: dict[int, list[Spelled]] = {}
    for character in characters:
        if character.starts_word or character.hand not in open_words:
            open_words[character.hand] = []
            found.append(open_words[character.hand])
        open_words[character.hand].append(character)
    return found


def _kana(characters: Iterable[Spelled]) -> str:
    return "".join(character.kana for character in characters)


def join_text(characters: Iterable[Spelled]) -> str:
    return " ".join(_kana(word) for word in words(characters))


def _timestamp(seconds: float) -> str:
    minutes, milliseconds = divmod(round(max(seconds, 0) * 1000), 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"


def webvtt(characters: Iterable[Spelled]) -> str:
    """One cue a word, from its first sign until it can have been read or the next one begins."""
    lines = [
        word[first : first + _LINE_CHARACTERS]
        for word in words(characters)
        for first in range(0, len(word), _LINE_CHARACTERS)
    ]
    lines.sort(key=lambda line: line[0].start)
    cues = ["WEBVTT\n"]
    for line, following in pairwise([*lines, []]):
        end = line[-1].end + _LINGER_SECONDS
        if following and following[0].start >= line[-1].end:
            end = min(end, following[0].start)
        voice = "" if line[0].face is None else f"<v Signer {line[0].face}>"
        cues.append(f"{_timestamp(line[0].start)} --> {_timestamp(end)}\n{voice}{_kana(line)}\n")
    return "\n".join(cues)
