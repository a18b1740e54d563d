"""Finds when each character of a recording was signed, since the recordings give only the text."""

from collections import defaultdict
from itertools import pairwise

import numpy as np

from druide.networks import network
from druide.signs.evidence import evidence
from druide.signs.kana import CHARACTERS, MOVING
from druide.signs.skeleton import normalised
from druide.signs.states import GAP, HISTORY, LOOK_AHEAD, MEMORY_TICKS, MEMORY_WIDTH, states_of
from models.signs.takes import network_view, take_of

# A sign lasts at least this many ticks in each of its states.
_SHORTEST = 2


def align(probabilities, text):
    """The likeliest state at each tick, given that `text` is spelled. None if it cannot fit."""
    chain = [GAP]
    for kana in text:
        chain += [*np.repeat(states_of(kana), _SHORTEST), GAP]
    logs = evidence(probabilities)[:, chain]
    scores = np.append([0.0, 0.0], np.full(len(chain) - 2, -np.inf))
    advanced = np.zeros(logs.shape, bool)
    for tick, log in enumerate(logs):
        advanced[tick, 1:] = scores[:-1] > scores[1:]
        scores[1:] = np.maximum(scores[:-1], scores[1:])
        scores += log
    link = len(chain) - 2 + int(scores[-2:].argmax())
    if scores[link] == -np.inf:
        return None
    states = np.empty(len(logs), int)
    for tick in reversed(range(len(logs))):
        states[tick] = chain[link]
        link -= advanced[tick, link]
    return states


def spans(states):
    """The ticks of each character, as slices."""
    edges = np.flatnonzero(np.diff(np.concatenate([[False], states != GAP, [False]])))
    return [slice(start, end) for start, end in pairwise(edges)][::2]


def aligned_take(recording):
    """The recording with its states, as the speller that `druide` would load aligns it."""
    take = take_of(recording)
    points, present, _ = network_view(take, LOOK_AHEAD)
    memory, chances = np.zeros((1, MEMORY_TICKS, MEMORY_WIDTH), np.float32), []
    for tick in range(HISTORY, len(points)):
        window = points[None, tick - HISTORY : tick + 1]
        row, memory = network("kana_speller")(window, present[None, tick, None], memory)
        chances.append(row)
    take.states = align(np.array(chances[LOOK_AHEAD:]), recording.label)
    return take


def with_word_poses(poses, aligned):
    """`poses`, as from `held_poses`, and those held within the words of (source, text, take)."""
    seen = defaultdict(list)
    for source, text, take in aligned:
        for kana, span in zip(text, spans(take.states), strict=True):
            held = take.hands[span][take.present[span]]
            if len(text) > 1 and len(held) > 2:
                frames = [-2, -1] if kana in MOVING else [len(held) // 4, len(held) // 2]
                seen[CHARACTERS[kana].base, f"{source}/words"].append(normalised(held[frames]))
    poses = {base: dict(by_signer) for base, by_signer in poses.items()}
    for (base, signer), hands in seen.items():
        poses[base][signer] = np.concatenate(hands)
    return poses
