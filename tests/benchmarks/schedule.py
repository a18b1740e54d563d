"""Character errors by default, beside every network run in full on every frame.

python -m tests.benchmarks.schedule WORDS.csv [LIGHT ...]
"""

import sys
from functools import partial
from pathlib import Path
from unittest.mock import patch

from druide.evaluation.words import Viewing, WordScore, labelled_videos
from druide.media.video import VideoReader
from druide.pipeline.analysis import DEFAULTS, ENGINES
from druide.pipeline.fused import FusedEngine
from tests.footage import cast, grey

LIGHTS = {
    "colour": lambda image: image,
    "grey": grey,
    "blue": cast,
    "orange": partial(cast, gains=(1.15, 1, 0.75)),
}


def errors(videos, light, *, flip):
    score = WordScore()
    for path, text in videos:
        viewing = Viewing(DEFAULTS, flip=flip)
        with VideoReader(path) as video:
            viewing.play((frame._replace(image=light(frame.image)) for frame in video), video.rate)
        score.add(text, viewing.text(), viewing.seconds)
    return score.figures()["errors"]


def both_ways(videos, light):
    """The mirrored videos are a second sample: one count alone swings by several errors."""
    return " + ".join(str(errors(videos, light, flip=flip)) for flip in (False, True))


if __name__ == "__main__":
    words = labelled_videos(Path(sys.argv[1]))
    print(f"Errors in {sum(len(text) for _, text in words)} characters, as filmed + mirrored")
    print("| Light | By default | Every network, every frame |")
    for name in sys.argv[2:] or LIGHTS:
        by_default = both_ways(words, LIGHTS[name])
        with patch.dict(ENGINES, fused=partial(FusedEngine, thrifty=False)):
            print(f"| {name} | {by_default} | {both_ways(words, LIGHTS[name])} |", flush=True)
