"""The syllabary, and how each character is made of a hand sign and a mark."""

import unicodedata
from dataclasses import dataclass
from typing import Literal

from druide.errors import DruideError

Mark = Literal["dakuten", "handakuten", "small"]
"""The hand keeps its shape and moves outward, up, or back toward the signer."""

STILL = "あいうえおかきくけこさしすせそたちつてとなにぬねはひふへほまみむめやゆよらるれろわ"
MOVING = "のもりんー"
BASES = STILL + MOVING
"""Every sign of its own. を is not one: it is お with the small mark."""

_ROWS = {
    "あいうえお": "a i u e o",
    "かきくけこ": "ka ki ku ke ko",
    "さしすせそ": "sa shi su se so",
    "たちつてと": "ta chi tsu te to",
    "なにぬねの": "na ni nu ne no",
    "はひふへほ": "ha hi fu he ho",
    "まみむめも": "ma mi mu me mo",
    "やゆよ": "ya yu yo",
    "らりるれろ": "ra ri ru re ro",
    "わをんー": "wa wo n -",
    "がぎぐげご": "ga gi gu ge go",
    "ざじずぜぞ": "za ji zu ze zo",
    "だぢづでど": "da ji zu de do",
    "ばびぶべぼゔ": "ba bi bu be bo vu",
    "ぱぴぷぺぽ": "pa pi pu pe po",
    "ぁぃぅぇぉっゃゅょ": "xa xi xu xe xo xtsu xya xyu xyo",
}
_SMALL = dict(zip("ぁぃぅぇぉっゃゅょを", "あいうえおつやゆよお", strict=True))
_COMBINING: dict[str, Mark] = {"\u3099": "dakuten", "\u309a": "handakuten"}
_TO_HIRAGANA = {code: code - 0x60 for code in range(ord("ァ"), ord("ヴ") + 1)}


@dataclass(frozen=True, slots=True)
class Character:
    kana: str
    romaji: str
    base: str
    mark: Mark | None


def _describe(kana: str, romaji: str) -> Character:
    if kana in _SMALL:
        return Character(kana, romaji, _SMALL[kana], "small")
    parts = unicodedata.normalize("NFD", kana)
    return Character(kana, romaji, parts[0], _COMBINING.get(parts[1:]))


CHARACTERS = {
    kana: _describe(kana, romaji)
    for row, names in _ROWS.items()
    for kana, romaji in zip(row, names.split(), strict=True)
}


def in_context(kana: str, previous: str | None) -> str:
    """を and ぉ are signed alike. It is ぉ only after the kana that loanwords put it after."""
    return "ぉ" if kana == "を" and previous in ("ふ", "ゔ") else kana


def split_words(text: str) -> list[str]:
    """The words of `text` in composed hiragana. Katakana and half-width forms are accepted."""
    words = unicodedata.normalize("NFKC", text).translate(_TO_HIRAGANA).split()
    for kana in "".join(words):
        if kana not in CHARACTERS:
            raise DruideError(f"{kana!r} has no fingerspelled sign. Use hiragana, katakana or ー.")
    return words
