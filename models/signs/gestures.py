"""Real hands that do not fingerspell: signed ASL words, and the idle hands beside them."""

import numpy as np

from druide.evaluation.recordings import Recording
from druide.media.video import VideoReader
from druide.pipeline.analysis import VideoAnalyzer
from druide.signs.skeleton import MIRROR
from druide.wire.options import StreamOptions
from models.signs.corpus import DATA
from models.signs.takes import take_of

CLIPS = sorted((DATA / "vision" / "clips").glob("asl_*.mp4"))
HALVES = {"first": CLIPS[:10], "second": CLIPS[10:], "both": CLIPS}
_FEWEST_FRAMES = 15


def gesture_takes(paths):
    return [take_of(recording) for path in paths for recording in _tracks(path)]


def _tracks(path):
    analyzer = VideoAnalyzer(StreamOptions(spelling=False))
    with VideoReader(path) as video:
        results = [analyzer.update(frame.image, frame.time) for frame in video]
    times, tracks = np.array([result.time for result in results]), {}
    for frame, result in enumerate(results):
        for hand in result.hands:
            hands = tracks.setdefault(hand.track, np.full((len(times), 21, 3), np.nan))
            hands[frame] = hand.landmarks * (MIRROR if hand.side == "left" else np.ones(3))
    for hands in tracks.values():
        if np.isfinite(hands[:, 0, 0]).sum() >= _FEWEST_FRAMES:
            yield Recording("", path.stem, hands, times)
