"""Cut Noto Sans CJK JP Bold down to the letters that the overlay draws.

    python -m models.font.subset /usr/share/fonts/opentype/noto/NotoSansCJK-Bold.ttc

The source is version 2.004, from Debian's fonts-noto-cjk. Needs fonttools.
"""

import sys
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont

OUTPUT = Path(__file__).parents[2] / "service" / "druide" / "drawing" / "kana.otf"
LATIN = [*range(0x20, 0x7F), *range(0xA0, 0x100), ord("…")]
KANA = range(0x3041, 0x3100)
# For people's names: the 2,965 common kanji, rows 16 to 47 of JIS X 0208.
KANJI = "々" + "".join(
    bytes([0xA0 + row, 0xA0 + cell]).decode("euc_jp", "ignore")
    for row in range(16, 48)
    for cell in range(1, 95)
)
JAPANESE_FACE = 0


def main(source: str) -> None:
    font = TTFont(source, fontNumber=JAPANESE_FACE, recalcTimestamp=False)
    options = subset.Options(layout_features=[], hinting=False, name_IDs=["*"])
    subsetter = subset.Subsetter(options)
    subsetter.populate(unicodes=[*LATIN, *KANA], text=KANJI)
    subsetter.subset(font)
    font.save(OUTPUT)


if __name__ == "__main__":
    main(sys.argv[1])
