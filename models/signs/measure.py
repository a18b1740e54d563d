"""Measures what no labelled video can: delay, and silence on made-up hands that spell nothing.

It scores the models that `druide` would load, so DRUIDE_MODELS_DIR chooses them. The made-up takes
are new, but they come from the generator that the model was trained on.
"""

import argparse

import numpy as np

from druide.hands.pose import HandPose
from druide.signs.classifier import SignReader
from druide.signs.speller import Speller
from druide.signs.states import TICKS_PER_SECOND
from models.signs.alignment import aligned_take, spans
from models.signs.corpus import SOURCES, held_poses, load_recordings
from models.signs.idle import IDLE_KINDS
from models.signs.stock import Stock
from models.signs.words import Signer, random_word

SEED = 1000
MINUTES_OF_EACH_KIND = 5
WORDS = 300


def spell(take):
    """Each character, with the tick at which it came."""
    speller, came = Speller(SignReader({})), []
    for tick in range(len(take) + 2 * TICKS_PER_SECOND):
        seen = tick < len(take) and take.present[tick]
        hands = [HandPose(take.hands[tick], 1.0, True, 1)] if seen else []
        came += [(c, tick) for c in speller.update(tick / TICKS_PER_SECOND, hands, None, (0, 0))]
    return came


def delays(text, take):
    """From the end of each sign to its character, in words that were read rightly."""
    came, signs = spell(take), spans(take.states)
    if "".join(character.kana for character, _ in came) != text or len(signs) != len(text):
        return []
    return [
        (tick - sign.stop) / TICKS_PER_SECOND for (_, tick), sign in zip(came, signs, strict=True)
    ]


def report_delay(name, words):
    seconds = np.array([delay for text, take in words if take for delay in delays(text, take)])
    median, late = np.percentile(seconds, [50, 95])
    print(
        f"delay, {name}: {len(seconds)} characters, median {median:.2f} s, 95th percentile "
        f"{late:.2f} s, {np.mean(seconds <= 0.6001):.1%} within 0.6 s"
    )


def report_silence(kind, stock, rng):
    ticks = characters = 0
    while ticks < MINUTES_OF_EACH_KIND * 60 * TICKS_PER_SECOND:
        take = kind(stock, rng)
        ticks += len(take)
        characters += len(spell(take))
    print(f"silence, {kind.__name__}: {characters} characters in {MINUTES_OF_EACH_KIND} minutes")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", choices=SOURCES, help="whose real words to time")
    source = parser.parse_args().source
    rng, corpus = np.random.default_rng(SEED), load_recordings()
    stock = Stock(held_poses(corpus), [], rng)
    for kind in IDLE_KINDS:
        report_silence(kind, stock, rng)
    texts = [random_word(rng) for _ in range(WORDS)]
    report_delay("made-up words", [(text, Signer(stock, rng).spell(text)) for text in texts])
    words = [clip for clip in corpus[source] if len(clip.label) > 1]
    report_delay(f"{source}, model-labelled", [(clip.label, aligned_take(clip)) for clip in words])


if __name__ == "__main__":
    main()
