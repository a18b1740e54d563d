"""Trains kana_classifier.onnx, which names the still kana that one hand makes, or none.

The poses held within spelled words are found by kana_speller.onnx, so train that first.
"""

import numpy as np
import torch
from torch import nn
from torch.nn.functional import cross_entropy

from druide.signs.kana import STILL
from models.signs.alignment import aligned_take, with_word_poses
from models.signs.corpus import held_poses, load_recordings, recipe_arguments
from models.signs.layers import Optimiser, ShapeFeatures, export, outline, seed_torch
from models.signs.poses import PoseBank

STEPS = 3000  # Longer training reads new signers worse.
BATCHES_A_DRAW = 20
KANA_PER_BATCH = 4
NO_KANA_PER_BATCH = 12
DROPOUT = 0.15
NO_KANA_DISTANCE = 0.65


class Classifier(nn.Module):
    def __init__(self):
        super().__init__()
        self.layers = nn.Sequential(
            ShapeFeatures(),
            nn.Dropout(DROPOUT),
            nn.Linear(ShapeFeatures.width, 192),
            nn.SiLU(),
            nn.Linear(192, 128),
            nn.SiLU(),
            nn.Linear(128, len(STILL) + 1),
        )

    def forward(self, points):
        """(..., 21, 2) to the probability of each of STILL, then of none; logits in training."""
        logits = self.layers(outline(points.transpose(-1, -2))[0])
        return logits if self.training else logits.softmax(-1)


def train(bank, rng):
    network = Classifier()
    optimiser = Optimiser(network, STEPS, rate=4e-3, decay=0.1)
    no_kana = bank.no_kana(20_000, NO_KANA_DISTANCE)
    kana = np.arange(len(STILL)).repeat(KANA_PER_BATCH)
    labels = torch.from_numpy(np.append(kana, [len(STILL)] * NO_KANA_PER_BATCH))
    for _ in range(STEPS // BATCHES_A_DRAW):
        for drawn in np.split(bank.draw(np.tile(kana, BATCHES_A_DRAW)), BATCHES_A_DRAW):
            hands = np.concatenate([drawn, rng.choice(no_kana, NO_KANA_PER_BATCH)])
            points = torch.from_numpy(hands[..., :2]).float()
            points = points * (0.09 * torch.randn(len(points), 1, 2)).exp()
            points += 0.025 * torch.randn_like(points)
            optimiser.step(cross_entropy(network(points), labels, label_smoothing=0.04))
    return network


def main():
    arguments = recipe_arguments(__doc__).parse_args()
    seed_torch(arguments.seed)
    rng = np.random.default_rng(arguments.seed)
    corpus = load_recordings(arguments.leave_out)
    words = [
        (source, clip.label, aligned_take(clip))
        for source, recordings in corpus.items()
        for clip in recordings
        if len(clip.label) > 1
    ]
    network = train(PoseBank(with_word_poses(held_poses(corpus), words), rng), rng)
    path = arguments.out / "kana_classifier.onnx"
    export(network, {"points": torch.randn(21, 2)}, ["probabilities"], path)


if __name__ == "__main__":
    main()
