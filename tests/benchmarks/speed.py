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
LOADS = {
    "fast-spelling": (FAST_SIGNER, None),
    "slow-spelling": (clips("jsl/ricketao/words/*.mp4", slice(10, None, 40)), fitted),
    "two-hands": (clips("vision/clips/asl_*.mp4", slice(0, None, 2)), None),
    "moving-camera": (clips("vision/tracks/david/video.mp4"), fitted),
    "face-only": (clips("vision/clips/gif_head-pose-*.mp4"), fitted),
    "grey-spelling": (FAST_SIGNER[:5], grey),
    "blue-spelling": (FAST_SIGNER[:5], cast),
}
ALSO_AGAINST_ONE_HAND = {"fast-spelling", "slow-spelling"}


def ours(path):
    analyzer, hands = VideoAnalyzer(), []
    start = time.process_time()
    with VideoReader(path) as video:
        for frame in video:
            result = analyzer.update(frame.image, frame.time)
            result.model_dump_json()
            hands.append(result.hands)
    return time.process_time() - start, hands


def compare_hands(totals, our_frames, peer_frames):
    """By the joints' mean distance: `found` is within half a hand's span, `close` a tenth."""
    for our_hands, peer_frame in zip(our_frames, peer_frames, strict=True):
        for theirs in map(np.array, peer_frame["hands"]):
            if (theirs < 0).any() or (theirs > (640, 480)).any():
                continue
            offsets = [np.array(hand.landmarks)[:, :2] - theirs for hand in our_hands]
            apart = min((np.hypot(*offset.T).mean() for offset in offsets), default=np.inf)
            totals.update(
                hands=1, found=int(apart < span(theirs) / 2), close=int(apart < span(theirs) / 10)
            )


def measure(name, peer, scratch):
    paths, change = LOADS[name]
    totals = Counter()
    for path in paths:
        if change:
            path = write_video(scratch / "clip.mp4", (change(im) for im, _ in frames_of(path)))
        theirs = peer(path)
        seconds, hands = ours(path)
        totals.update(frames=len(hands), ours=seconds, peer=theirs["seconds"])
        compare_hands(totals, hands, theirs["frames"])
        if name in ALSO_AGAINST_ONE_HAND:
            totals.update(one_hand=peer(path, hands=1)["seconds"])
    return totals


def row(name, totals):
    our_ms, peer_ms = (1000 * totals[who] / totals["frames"] for who in ("ours", "peer"))
    cells = [name, totals["frames"], f"{our_ms:.1f}", f"{peer_ms:.1f}", f"{peer_ms / our_ms:.1f}×"]
    cells.append(f"{totals['one_hand'] / totals['ours']:.1f}×" if totals["one_hand"] else "")
    cells.append(totals["hands"])
    cells += [
        f"{totals[k] / totals['hands']:.1%}" if totals["hands"] else "" for k in ("found", "close")
    ]
    return "| " + " | ".join(map(str, cells)) + " |"


if __name__ == "__main__":
    warm_up()
    print(
        "| Load | Frames | Ours, ms | Peer, ms | Ratio | Peer on one hand | Hands | Found | Close |"
    )
    with mediapipe() as peer, tempfile.TemporaryDirectory() as scratch:
        for load in sys.argv[1:] or LOADS:
            print(row(load, measure(load, peer, Path(scratch))), flush=True)
