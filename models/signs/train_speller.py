"""Trains kana_speller.onnx, which says at each tick what a moving hand is signing.

It starts on made-up words alone. From time to time it aligns the real recordings with their text,
and from then on they are cut into signs for the made-up words, and also used whole.
"""

from copy import deepcopy
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch.nn.functional import cross_entropy
from torch.optim.swa_utils import AveragedModel

from druide.signs.kana import BASES, STILL
from druide.signs.states import BASE_OF_STATE, HISTORY, LOOK_AHEAD, MOVED, states_of
from models.signs.alignment import align
from models.signs.corpus import held_poses, load_recordings, recipe_arguments
from models.signs.footage import HALVES, gesture_takes, tracked_words
from models.signs.idle import IDLE_KINDS
from models.signs.layers import Optimiser, export, seed_torch
from models.signs.sequence import OneTick, SequenceNetwork
from models.signs.stock import Stock
from models.signs.takes import network_view, take_of
from models.signs.words import Signer, random_word

ROWS, WARM_UP_TICKS, STRIDE = 10, 10, 110
STEPS_PER_SHOWING, SHOWINGS = 50, 2
FIRST_REELS, SECOND_REELS = 45, 35
SECOND_RUNS = 3
WORD_SOURCES = ["meyu", "ricketao"]
REAL_WORDS, IDLE, REAL_GESTURES = 0.15, 0.2, 0.03
# Its landmarks are relative to the wrist, so that no movement shows.
WITHOUT_PATH = "dlwr"
HALF_PRECISION = torch.cpu.get_capabilities().get("avx512_bf16", False)

_SHAPE_OF_STATE = torch.tensor([*BASE_OF_STATE, -100])
_SHAPE_OF_STATE[len(STILL) : len(BASES)] = -100
_SHAPE_OF_STATE[[states_of(kana)[-1] for kana in MOVED if kana in BASES]] = -100


def random_take(stock, gestures, rng):
    chance = rng.random()
    if chance < REAL_GESTURES and gestures:
        return stock.varied(gestures[rng.integers(len(gestures))], rng.uniform(0.7, 1.4))
    if chance < IDLE:
        return IDLE_KINDS[rng.integers(len(IDLE_KINDS))](stock, rng)
    if chance < IDLE + REAL_WORDS and (word := stock.recorded_word()) is not None:
        return word
    return Signer(stock, rng).spell(random_word(rng))


def reel(stock, gestures, rng, ticks):
    """Takes end to end, as one long stream."""
    views = []
    while ticks > 0:
        if take := random_take(stock, gestures, rng):
            views.append(network_view(take, tail=rng.integers(LOOK_AHEAD, 9)))
            ticks -= len(views[-1][1])
    return [torch.from_numpy(np.concatenate(column)) for column in zip(*views, strict=True)]


def batches(stream):
    """Windows that tile the stream, in random order."""
    spare = (
        len(stream[0]) - HISTORY - LOOK_AHEAD - STEPS_PER_SHOWING * ROWS * STRIDE - WARM_UP_TICKS
    )
    starts = HISTORY + torch.randint(spare, ()) + STRIDE * torch.randperm(STEPS_PER_SHOWING * ROWS)
    return starts.view(-1, ROWS, 1) + torch.arange(-HISTORY, WARM_UP_TICKS + STRIDE)


def loss_on(network, stream, window):
    points, present, states = stream
    ticks = window[:, HISTORY:]
    skewed = points[window].view(ROWS, -1, 2) @ (torch.eye(2) + 0.045 * torch.randn(ROWS, 2, 2))
    with torch.autocast("cpu", enabled=HALF_PRECISION):
        outputs = network(skewed.view(ROWS, -1, 21, 2), present[ticks], network.blank_memory(ROWS))
    logits, shapes = outputs[0].float(), outputs[1].float()
    shown = torch.where(present[ticks] > 0, _SHAPE_OF_STATE[states[ticks + LOOK_AHEAD]], -100)
    return cross_entropy(
        logits[:, WARM_UP_TICKS:].flatten(0, 1), states[ticks[:, WARM_UP_TICKS:]].flatten()
    ) + 0.3 * cross_entropy(shapes.flatten(0, 1), shown.flatten(), label_smoothing=0.05)


@torch.no_grad()
def probabilities_of(network, take, rest):
    points, present, _ = (torch.from_numpy(view)[None] for view in network_view(take, LOOK_AHEAD))
    logits = network(points, present[:, HISTORY:], rest)[0]
    return logits[0, LOOK_AHEAD:].softmax(-1).numpy()


def aligned_takes(network, spelled):
    rest = OneTick(network.eval()).rest
    for source, text, take in spelled:
        states = align(probabilities_of(network, take, rest), text)
        if states is not None:
            yield source, text, replace(take, states=states)


def train(network, corpus, gestures, reels, rate, align_at, rng):
    poses = held_poses(corpus)
    spelled = [
        (source, clip.label, take_of(clip))
        for source, recordings in corpus.items()
        for clip in recordings
        if source != WITHOUT_PATH and len(clip.hands) > 8
    ]
    optimiser = Optimiser(network, reels * SHOWINGS * STEPS_PER_SHOWING, rate, decay=0.08)
    for number in range(reels):
        realign = number in [int(share * reels) for share in align_at]
        if realign or number == 0:
            stock = Stock(poses, list(aligned_takes(network, spelled)) if realign else [], rng)
        network.train()
        stream = reel(stock, gestures, rng, (STEPS_PER_SHOWING * ROWS + 2) * STRIDE)
        losses = [
            optimiser.step(loss_on(network, stream, window))
            for _ in range(SHOWINGS)
            for window in batches(stream)
        ]
        print(f"reel {number + 1} of {reels}: loss {np.mean(losses):.3f}", flush=True)


def first_stage(arguments):
    """It never sees a source of words, so the models that leave one out can all start from it."""
    seed_torch(arguments.seed)
    network = SequenceNetwork()
    if arguments.first_stage and arguments.first_stage.exists():
        network.load_state_dict(torch.load(arguments.first_stage))
        return network
    corpus = load_recordings(WORD_SOURCES)
    train(network, corpus, [], FIRST_REELS, 4e-3, [0.3], np.random.default_rng(arguments.seed))
    if arguments.first_stage:
        torch.save(network.state_dict(), arguments.first_stage)
    return network


def averaged(networks):
    """Runs from one start differ by chance. The mean of their weights is steadier than any one."""
    mean = AveragedModel(networks[0])
    for network in networks:
        mean.update_parameters(network)
    return mean.module


def main():
    parser = recipe_arguments(__doc__, WORD_SOURCES)
    parser.add_argument("--reels", type=int, default=SECOND_REELS, help="of the second stage")
    parser.add_argument("--first-stage", type=Path, help="a file to keep it in, or take it from")
    parser.add_argument(
        "--asl", choices=HALVES, default="both", help="the half of the clips to use"
    )
    arguments = parser.parse_args()
    start = first_stage(arguments)
    seed_torch(arguments.seed)
    rng = np.random.default_rng(arguments.seed + 1)
    corpus, gestures = load_recordings(arguments.leave_out), gesture_takes(HALVES[arguments.asl])
    for source in WORD_SOURCES:
        if source in corpus:
            corpus[source] += tracked_words(source)
    runs = [deepcopy(start) for _ in range(SECOND_RUNS)]
    for network in runs:
        train(network, corpus, gestures, arguments.reels, 2.5e-3, [0, 0.35], rng)
    network = averaged(runs).eval()
    example = {
        "points": torch.randn(1, HISTORY + 1, 21, 2),
        "present": torch.ones(1, 1),
        "memory": network.blank_memory(1),
    }
    path = arguments.out / "kana_speller.onnx"
    export(OneTick(network), example, ["probabilities", "next_memory"], path)


if __name__ == "__main__":
    main()
