"""CPU time a frame beside MediaPipe's, decoding included, and how many of its hands we find.

python -m tests.benchmarks.speed [LOAD ...]
"""

import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np

from druide.hands.landmarks import span
from druide.media.video import VideoReader
from druide.pipeline.analysis import VideoAnalyzer, warm_up
from tests.benchmarks.peer import mediapipe
from tests.footage import cast, fitted, frames_of, grey, write_video
from tests.needs import DATA


def clips(pattern, chosen=slice(None)):
    return sorted(DATA.glob(pattern))[chosen]


# The schedule was tuned on odd-numbered clips, so these are even-numbered.
FAST_SIGNER = clips("jsl/meyu/words/*.mp4", slice(2, None, 4))
HEADS = clips("vision/clips/gif_head-pose-*.mp4")
LOADS = {
    "fast-spelling": (FAST_SIGNER, None),
    "slow-spelling": (clips("jsl/ricketao/words/*.mp4", slice(10, None, 40)), fitted),
    "two-hands": (clips("vision/clips/asl_*.mp4", slice(0, None, 2)), None),
    "moving-camera": (clips("vision/tracks/david/video.mp4"), fitted),
    "face-only": (HEADS, fitted),
    "face-for-long": (HEADS, fitted),
    "grey-spelling": (FAST_SIGNER[:5], grey),
    "blue-spelling": (FAST_SIGNER[:5], cast),
}
# The face clips last under 2 s, so the first search of a new video weighs heavily on them.
TO_AND_FRO = {"face-for-long": 4}
ALSO_AGAINST_ONE_HAND = {"fast-spelling", "slow-spelling"}


def ours(path):
    analyzer, hands = VideoAnalyzer(), []
    start = time.process_time()
    with VideoReader(path) as video:
        for frame in video:
            result = analyzer.update(frame.image, frame.time)
            result.model_dump_json()
            hands.append(result.hands)
    seconds = time.process_time() - start
    return seconds, [[hand.landmarks for hand in frame] for frame in hands]


def compare_hands(our_frames, peer_frames):
    """By the joints' mean distance: `found` is within half a hand's span, `close` a tenth."""
    totals = Counter()
    for our_hands, peer_frame in zip(our_frames, peer_frames, strict=True):
        for theirs in map(np.array, peer_frame["hands"]):
            if (theirs < 0).any() or (theirs > (640, 480)).any():
                continue
            offsets = [np.array(hand)[:, :2] - theirs for hand in our_hands]
            apart = min((np.hypot(*offset.T).mean() for offset in offsets), default=np.inf)
            totals.update(
                hands=1, found=int(apart < span(theirs) / 2), close=int(apart < span(theirs) / 10)
            )
    return totals


def measure(name, peer, scratch):
    paths, change = LOADS[name]
    totals = Counter()
    for path in paths:
        if change:
            images = [change(image) for image, _ in frames_of(path)]
            if name in TO_AND_FRO:
                images = (images + images[-2:0:-1]) * TO_AND_FRO[name]
            path = write_video(scratch / "clip.mp4", images)
        theirs = peer(path)
        seconds, hands = ours(path)
        totals.update(frames=len(hands), ours=seconds, peer=theirs["seconds"])
        totals.update(compare_hands(hands, theirs["frames"]))
        if any(frame["hands"] for frame in theirs["frames"]):
            again = peer(write_video(scratch / "again.mp4", (im for im, _ in frames_of(path))))
            own = compare_hands([frame["hands"] for frame in again["frames"]], theirs["frames"])
            totals.update(itself=own["close"])
        if name in ALSO_AGAINST_ONE_HAND:
            totals.update(one_hand=peer(path, hands=1)["seconds"])
    return totals


def row(name, totals):
    our_ms, peer_ms = (1000 * totals[who] / totals["frames"] for who in ("ours", "peer"))
    cells = [name, totals["frames"], f"{our_ms:.1f}", f"{peer_ms:.1f}", f"{peer_ms / our_ms:.1f}×"]
    cells.append(f"{totals['one_hand'] / totals['ours']:.1f}×" if totals["one_hand"] else "")
    cells.append(totals["hands"])
    for share in "found", "close", "itself":
        cells.append(f"{totals[share] / totals['hands']:.1%}" if totals["hands"] else "")
    return "| " + " | ".join(map(str, cells)) + " |"


if __name__ == "__main__":
    warm_up()
    print("| Load | Frames | Ours | Peer | Ratio | One hand | Hands | Found | Close | Itself |")
    with mediapipe() as peer, tempfile.TemporaryDirectory() as scratch:
        for load in sys.argv[1:] or LOADS:
            print(row(load, measure(load, peer, Path(scratch))), flush=True)
