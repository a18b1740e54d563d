"""CPU time of the speller and the classifier for one hand: python -m tests.benchmarks.speller"""

import time

import numpy as np

from druide.signs.choreography import hand_shapes
from druide.signs.classifier import SignReader
from druide.signs.kana import STILL
from tests.signs.hands import spell, spelling

TEXT = "いろはにほへとちりぬるをわがよたれぞつねならむ" * 3
ENROLLED = {kana: np.array([hand_shapes()[kana]] * 10) for kana in STILL}


def milliseconds(work, count):
    """The median of five runs."""
    spent = []
    for _ in range(5):
        start = time.thread_time()
        work()
        spent.append(time.thread_time() - start)
    return 1000 * np.median(spent) / count


def report(name, samples, rate):
    frames = spelling(TEXT, rate=rate)
    hands, reader = [hand for _, seen in frames for hand in seen], SignReader(samples)
    spelled = milliseconds(lambda: spell(frames, samples=samples), len(frames))
    read = milliseconds(lambda: [reader.read(hand) for hand in hands], len(hands))
    print(f"{rate} fps, {name}: speller {spelled:.3f} ms a frame, classifier {read:.3f} ms")


if __name__ == "__main__":
    for rate in (15, 30, 60):
        report("no signer", {}, rate)
    report("410 samples", ENROLLED, 30)
