"""Hands as our own tracker sees them in the videos, with the errors that the speller will meet."""

import cv2
import numpy as np

from druide.evaluation.recordings import Recording
from druide.evaluation.words import labelled_videos
from druide.media.video import VideoReader
from druide.pipeline.analysis import VideoAnalyzer
from druide.signs.skeleton import MIRROR
from druide.wire.options import StreamOptions
from models.signs.corpus import DATA, ROOT
from models.signs.takes import take_of

GESTURES = sorted((DATA / "vision" / "clips").glob("asl_*.mp4"))
HALVES = {"first": GESTURES[:10], "second": GESTURES[10:], "both": GESTURES}
CACHE = ROOT / ".cache" / "tracked"
# As filmed, and as a camera of half the frame rate and resolution would have it.
COARSENESS = (1, 2)
_FEWEST_FRAMES = 15


def gesture_takes(paths):
    """Real hands that do not fingerspell: signed ASL words, and the idle hands beside them."""
    takes = []
    for path in paths:
        times, frames = _follow(path, 1)
        for track in sorted({hand.track for hands in frames for hand in hands}):
            own = [next((hand for hand in hands if hand.track == track), None) for hands in frames]
            if sum(hand is not None for hand in own) >= _FEWEST_FRAMES:
                takes.append(take_of(Recording("", path.stem, _landmarks(own), times)))
    return takes


def tracked_words(source):
    words = [
        Recording(text, "A", *_spelling_hand(source, path, coarseness))
        for path, text in labelled_videos(DATA / "jsl" / source / "words.csv")
        for coarseness in COARSENESS
    ]
    return [word for word in words if len(word.held())]


def _spelling_hand(source, path, coarseness):
    kept = CACHE / f"{source}-{path.stem}-{coarseness}.npz"
    if not kept.exists():
        times, frames = _follow(path, coarseness)
        best = [max(hands, key=_likely_to_spell, default=None) for hands in frames]
        CACHE.mkdir(parents=True, exist_ok=True)
        np.savez(kept, hands=_landmarks(best), times=times)
    with np.load(kept) as arrays:
        return arrays["hands"], arrays["times"]


def _likely_to_spell(hand):
    return hand.side == "right", hand.score


def _follow(path, coarseness):
    analyzer = VideoAnalyzer(StreamOptions(spelling=False))
    with VideoReader(path) as video:
        results = [
            analyzer.update(_reduced(frame.image, coarseness), frame.time)
            for index, frame in enumerate(video)
            if index % coarseness == 0
        ]
    return np.array([result.time for result in results]), [result.hands for result in results]


def _reduced(image, factor):
    return cv2.resize(image, None, fx=1 / factor, fy=1 / factor, interpolation=cv2.INTER_AREA)


def _landmarks(hands):
    """Each as a right hand, and NaN for None."""
    landmarks = np.full((len(hands), 21, 3), np.nan)
    for frame, hand in enumerate(hands):
        if hand:
            landmarks[frame] = hand.landmarks * (MIRROR if hand.side == "left" else np.ones(3))
    return landmarks
