"""Made-up hands that spell nothing."""

import numpy as np

from druide.signs.choreography import turned
from druide.signs.kana import BASES
from models.signs.script import Script, log_uniform


def _any_hand(stock, rng):
    return stock.loose_hand() if rng.random() < 0.6 else stock.hand(rng.choice(list(BASES)))


def resting(stock, rng):
    """In no kana's shape, or hanging at the side with its edge to the viewer."""
    hand = stock.no_kana()
    if rng.random() < 0.4:
        hand = turned(stock.hand(rng.choice(list("おほ"))), rng.normal((0, 0, 180), 10))
        hand = turned(hand, (0, rng.choice([-1, 1]) * rng.uniform(50, 90), 0))
    script = Script(rng, hand, (0, rng.choice([0, 4])))
    for _ in range(rng.integers(2, 5)):
        script.move(rng.uniform(0.4, 2), turned(hand, rng.normal(0, 4, 3)), rng.normal(0, 0.2, 2))
    return script.film(stock)


def waving(stock, rng):
    """To and fro in one shape: a wave, a wagged finger, a nodding fist."""
    greeting = rng.random() < 0.5
    hand = stock.hand("て") if greeting else _any_hand(stock, rng)
    swing = np.array([1, 0]) if greeting else rng.normal(0, 0.7, 2)
    swing = swing * rng.uniform(0.3, 1.5)
    turn = np.array([0, 0, rng.uniform(5, 30)]) if greeting else rng.normal(0, 15, 3)
    half_period, side = log_uniform(rng, 0.13, 0.4), rng.choice([-1, 1])
    script = Script(rng, stock.loose_hand(), (rng.normal(0, 2), 6))
    script.move(rng.uniform(0.3, 0.6), turned(hand, turn * side), swing * side)
    for _ in range(rng.integers(3, 12)):
        side = -side
        extent = side * rng.uniform(0.7, 1.2)
        script.move(
            half_period * rng.uniform(0.85, 1.15), turned(hand, turn * extent), swing * extent
        )
    script.move(rng.uniform(0.3, 0.6), stock.loose_hand(), (rng.normal(0, 2), 7))
    return script.film(stock)


def gesturing(stock, rng):
    """Talking with the hand: it roams and turns, and pauses only in shapes that are no kana."""
    script = Script(rng, stock.loose_hand(), (rng.normal(0, 2), 6))
    roaming = rng.uniform(0.7, 2.2)
    for _ in range(rng.integers(3, 12)):
        pauses = rng.random() < 0.3
        hand = stock.no_kana() if pauses else turned(_any_hand(stock, rng), rng.normal(0, 25, 3))
        haste = np.exp(rng.normal(0, 0.5, 7))
        script.move(
            rng.uniform(0.2, 0.7), hand, rng.normal(0, roaming, 2), rng.normal(1, 0.1), haste=haste
        )
        if pauses:
            script.move(rng.uniform(0.2, 1), place=script.last.place + rng.normal(0, 0.15, 2))
    return script.film(stock)


def phantom(stock, rng):
    """Landmarks on something that is no hand, or in the dark: they stay put, and writhe."""
    hand = _any_hand(stock, rng)
    script = Script(rng, hand, (0, 0))
    for _ in range(rng.integers(5, 40)):
        guess = hand + (stock.loose_hand() - hand) * rng.uniform(0.25, 0.9)
        seconds = rng.uniform(0.06, 0.15)
        script.move(
            seconds, turned(guess, rng.normal(0, 15, 3)), rng.normal(0, 0.2, 2), rng.normal(1, 0.1)
        )
    return script.film(stock)


IDLE_KINDS = [resting, waving, gesturing, phantom]
