"""Made-up words: random characters, spelled in the manner of a made-up signer."""

import numpy as np

from druide.signs.choreography import DOWN, turned, waypoints
from druide.signs.decoder import RARE
from druide.signs.kana import CHARACTERS, MOVING, STILL
from druide.signs.skeleton import centred, palm_centre
from druide.signs.states import TICKS_PER_SECOND, states_of
from models.signs.script import Script, log_uniform, random_beat


def _frequency(sign):
    """Not those of Japanese: each sign comes as often as it needs to be learnt."""
    if sign.kana in RARE + "ぉ":
        return 0.15
    if sign.kana in MOVING:
        return 2.2
    return {None: 1, "dakuten": 0.55, "handakuten": 1.1, "small": 1.3}[sign.mark]


# Signers point a stroke's finger in many ways. By stroke and waypoint:
OTHER_SHAPES = {
    ("ん", 0): "そんぬ",
    ("ん", 1): "その",
    ("ん", 2): "そーひ",
    ("ー", 0): "そん",
    ("ー", 1): "そ",
    ("の", 0): "ん",
    ("り", 1): "なに",
    ("も", 0): "も",
}
# The way from one of the first signs to one of the second looks like り or の.
LIKE_A_STROKE = [("んんんひうらかとぴ", "ににになはみ"), ("んひぬ", "そむ")]
_KANA = list(CHARACTERS)
_CUMULATIVE = np.cumsum([_frequency(sign) for sign in CHARACTERS.values()])


def random_word(rng):
    picks = np.searchsorted(_CUMULATIVE, rng.random(rng.integers(1, 9)) * _CUMULATIVE[-1])
    word = [_KANA[pick] for pick in picks]
    if rng.random() < 0.1:
        word[0] = rng.choice(list("はひふへほ"))
    for at in range(1, len(word)):
        if rng.random() < 0.06:
            word[at - rng.integers(2)] = CHARACTERS[word[at - 1]].base
            word[at] = word[at] if CHARACTERS[word[at]].base == word[at - 1] else word[at - 1]
        elif rng.random() < 0.07:
            word[at - 1 : at + 1] = [rng.choice(list(signs)) for signs in rng.choice(LIKE_A_STROKE)]
    return "".join(word)


class Signer:
    """One manner of spelling: its pace, reach and habits. `stock` supplies the hands."""

    def __init__(self, stock, rng):
        self._stock, self._rng = stock, rng
        self._beat = random_beat(rng)
        self._held_share = rng.uniform(0.3, 0.8)
        self._reach = log_uniform(rng, 0.5, 2.1)
        self._nearness = log_uniform(rng, 0.22, 1.7)
        self._restlessness = log_uniform(rng, 0.08, 0.7)
        self._stamps = rng.choice([0, 0.2, 0.5, 0.9])
        self._carelessness = rng.choice([0, 0.1, 0.6])
        self._lifts = rng.choice([0, 0.1, 0.5])
        self._relaxes = rng.choice([0.1, 0.4, 0.9])
        self._script = Script(rng, stock.loose_hand(), (rng.normal(0, 2), DOWN[1] * 0.6))

    def spell(self, word):
        rng, script = self._rng, self._script
        for at, kana in enumerate(word):
            again = at > 0 and CHARACTERS[word[at - 1]].base == CHARACTERS[kana].base
            recorded = self._stock.recorded_sign(kana)
            if recorded is None:
                self._act(kana, again, first=at == 0)
            else:
                self._replay(recorded, again, first=at == 0)
        if rng.random() < 0.9:
            hand = self._stock.loose_hand() if rng.random() < 0.7 else None
            place = (rng.normal(-0.5, 3), DOWN[1] * 0.7)
            script.move(
                rng.uniform(0.3, 1 + self._beat / 3),
                hand,
                place,
                rng.uniform(0.8, 1.1),
                haste=self._haste(),
            )
        return script.film(self._stock)

    def _haste(self):
        return np.exp(self._rng.normal(0, (0.4, 0.4, 0.4, 0.4, 0.4, 0.3, 0.5)))

    def _seconds(self, share):
        return self._beat * share * log_uniform(self._rng, 0.65, 1.5)

    def _near(self, place, deviation):
        return place + self._rng.normal(0, deviation, 2)

    def _approach(self, hand, place, scale, again, first):
        """From the last sign to the first pose of the next."""
        rng, script = self._rng, self._script
        last = script.last
        seconds = float(np.clip(self._seconds(1 - self._held_share), 0.15, 1.3))
        if first:
            seconds = rng.uniform(0.3, 1.1)
            if (manner := rng.random()) < 0.3:
                script.move(seconds, self._stock.loose_hand(), self._near(place, 0.8))
                seconds *= 0.6
            elif manner < 0.6:
                # It rises with the shape already made, which is no handakuten.
                script.move(0.07, hand, (place[0] + rng.normal(0, 1), DOWN[1] * 0.8))
            script.move(seconds, hand, place, scale, haste=self._haste() * rng.choice([1, 2], 7))
            if rng.random() < 0.12:
                script.hide(seconds)
            return
        if rng.random() < 0.015 and not again:
            script.move(1 / TICKS_PER_SECOND, hand, place, scale)  # A cut in the video.
            return
        if not again and rng.random() < self._lifts:
            # The old shape lingers as the hand lifts, which is no handakuten: it does not stay.
            lingering = last.hand + (hand - last.hand) * rng.uniform(0, 0.5)
            top = self._near(np.minimum(last.place, place) - (0, rng.uniform(0.3, 1.5)), 0.3)
            seconds = max(seconds, 0.25) / 2
            script.move(seconds, lingering, top, last.scale * rng.uniform(0.8, 1) ** self._nearness)
        elif again or rng.random() < self._relaxes:
            loose = self._stock.loose_hand()
            if again and rng.random() < 0.6:
                loose = turned(hand, rng.normal((15, 0, 0), 15))
            else:
                loose = loose + ((last.hand + hand) / 2 - loose) * rng.uniform(0, 0.6)
            dip = rng.uniform(0.5 if again else -0.3, 1.5 if rng.random() < 0.8 else 3.5)
            dip *= -1 if again and rng.random() < 0.35 else 1
            midway = self._near((last.place + place) / 2 + (0, dip), self._restlessness)
            seconds = max(seconds, 0.4 if again else 0.25)
            share = rng.uniform(0.3, 0.7)
            script.move(
                seconds * share, loose, midway, rng.uniform(0.85, 1.05), haste=self._haste()
            )
            seconds *= 1 - share
        elif seconds > 0.3 and rng.random() < 0.3:
            # The shape is ready early, and is carried into place.
            script.move(seconds * 0.55, hand, (last.place + place) / 2, haste=self._haste())
            seconds *= 0.45
        script.move(seconds, hand, place, scale, haste=self._haste())

    def _hold(self, seconds, state):
        rng, last = self._rng, self._script.last
        hand = turned(last.hand, rng.normal(0, 4, 3))
        if state < len(STILL) and rng.random() < 0.2:
            hand += (self._stock.hand(STILL[state]) - hand) * rng.uniform(0, 0.6)
        place = self._near(last.place, 0.2 * self._restlessness)
        self._script.move(
            seconds, hand, place, last.scale * rng.normal(1, 0.015) ** self._nearness, state
        )

    def _raised(self, kana):
        """The fingers of そ or は, lifted from pointing at the viewer."""
        shapes = "ひぬ" if CHARACTERS[kana].base == "そ" else "ううろろぬお"
        hand = self._stock.hand(self._rng.choice(list(shapes)))
        return turned(hand, self._rng.uniform((-10, -60, -10), (50, 10, 40)))

    def _stroke_hand(self, kana, at, usual):
        others = OTHER_SHAPES.get((kana, at))
        varies = others and self._rng.random() < 0.3
        return self._stock.hand(self._rng.choice(list(others)) if varies else usual)

    def _poses(self, kana):
        rng, home = self._rng, self._near(np.zeros(2), self._restlessness)
        reach = self._reach * log_uniform(rng, 0.75, 1.35)
        if kana == "も":
            reach *= rng.uniform(0.2, 2)
        slant = rng.normal(0, 0.2)
        path = reach * np.array([[1, slant], [-slant, 1]])
        points = waypoints(kana)
        home -= np.array(points[0].place) @ path * rng.uniform(-0.3, 1)
        size, depth = rng.normal(1, 0.04), self._nearness * log_uniform(rng, 0.8, 1.25)
        mark = CHARACTERS[kana].mark
        hand = self._stroke_hand(kana, 0, points[0].shape)
        if rng.random() < self._carelessness:
            hand = hand + (self._script.last.hand - hand) * rng.uniform(0, 0.25)
            hand = turned(hand, rng.normal((20, 0, 0), 12))
        for at, point in enumerate(points):
            place, scale = home + np.array(point.place) @ path, size * point.scale**depth
            if at and mark:
                tilt = rng.uniform(-60, 10) * (mark == "handakuten" and rng.random() < 0.5)
                hand = turned(hand, rng.normal((tilt, 0, 0), 4 if mark == "small" else (7, 12, 8)))
                if kana == "ぱ" and rng.random() < 0.55:
                    hand = self._raised(kana)
                elif mark != "small" and rng.random() < 0.25:
                    hand = (hand + self._stock.hand(point.shape)) / 2
                place = self._near(place, 0.3 if mark == "small" else 0.1)
                scale *= 1 if mark == "small" else rng.normal(0.95, 0.09) ** min(self._nearness, 1)
            elif at:
                hand, place = self._stroke_hand(kana, at, point.shape), self._near(place, 0.4)
            yield turned(hand, np.array(point.turn) * rng.uniform(0.2, 1.5)), place, scale

    def _act(self, kana, again, first):
        rng, script = self._rng, self._script
        (hand, place, scale), *rest = self._poses(kana)
        made, moved = states_of(kana)[0], states_of(kana)[-1]
        held = max(self._seconds(self._held_share), 0.14)
        if rng.random() < self._stamps * (1 if not rest else 0 if kana in MOVING else 0.4):
            # Some signers push each sign down or forward.
            back = self._near((0, -rng.uniform(0, 1.3) * self._reach), 0.3)
            wound = turned(hand, rng.normal((-15, 0, 0), 10))
            if CHARACTERS[kana].base in "そは" and rng.random() < 0.6:
                wound = self._raised(kana)
            self._approach(
                wound, place + back, scale * rng.uniform(0.75, 1.02) ** self._nearness, again, first
            )
            push = min(held * rng.uniform(0.3, 0.95), 0.9)
            script.move(push, hand, place, scale, made)
            held -= push
        else:
            self._approach(hand, place, scale, again, first)
        if not rest:
            self._hold(held if rng.random() > 0.02 else rng.uniform(2, 4), made)
            return
        self._hold(max(held * rng.uniform(0, 0.7), 0.07), made)
        stroke = log_uniform(rng, 0.2, 0.6) * self._beat**0.5 / len(rest) ** 0.5
        stroke *= rng.uniform(1, 2.2 if CHARACTERS[kana].mark == "small" else 1.4)
        for pose in rest:
            script.move(stroke, *pose, state=moved, haste=self._haste() ** 0.5)
        self._hold(max(held * rng.uniform(0, 0.9), 0.15 if kana in "ぱぴぷぺぽ" else 0.03), moved)

    def _replay(self, take, again, first):
        rng = self._rng
        hands = turned(centred(take.hands), rng.normal(0, (8, 10, 8))) * rng.normal(1, 0.04)
        places = palm_centre(take.hands)[:, :2]
        places = (places - places.mean(axis=0)) * log_uniform(rng, 0.7, 1.4)
        places = self._near(places, self._restlessness)
        moves = take.states[0] != take.states[-1]
        seconds = max(self._seconds(self._held_share), 0.14) + moves * 0.35 * self._beat**0.5
        self._approach(hands[0], places[0], 1, again, first)
        self._script.replay(take, seconds, hands, places)
