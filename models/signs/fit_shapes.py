"""Fits one typical 3D hand to each sign, for the drawn signer and the kana chart."""

import json

import numpy as np

from druide.signs.skeleton import bones, from_bones, normalised, unit_vectors
from models.signs.corpus import held_poses, load_recordings, recipe_arguments


def typical_hand(by_signer):
    """The mean of the signers nearest the consensus, so that variants are not blurred together."""
    means = np.array([np.median(hands, axis=0) for hands in by_signer.values()])
    apart = np.linalg.norm((means[:, None] - means)[..., :2], axis=(2, 3))
    nearest = np.argsort(apart[np.median(apart, axis=1).argmin()])[: (len(means) + 1) // 2]
    agreed = bones(means[nearest])
    lengths = np.linalg.norm(agreed, axis=-1, keepdims=True).mean(axis=0)
    return normalised(from_bones(unit_vectors(agreed.mean(axis=0)) * lengths))


def main():
    arguments = recipe_arguments(__doc__).parse_args()
    poses = held_poses(load_recordings(arguments.leave_out))
    shapes = {
        base: typical_hand(by_signer).astype(float).round(2).tolist()
        for base, by_signer in poses.items()
    }
    text = json.dumps({"version": 1, "shapes": shapes}, ensure_ascii=False, separators=(",", ":"))
    (arguments.out / "kana_shapes.json").write_text(text + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
