"""Fits weights/skin.json: python -m models.skin.fit

Pratheepan and the second half of SFA are left out, to be scored on.
"""

from itertools import groupby

import numpy as np

from druide.arrays import Image
from druide.evaluation.skin_photos import Photo, find_photos, find_scenes, take_samples
from druide.skin.model import calibrate
from druide.skin.samples import Sample
from tests.needs import DATA, ROOT

LIGHTS_A_PHOTO = 6


def sfa_halves() -> tuple[list[Photo], list[Photo]]:
    """To fit on, and to score on. Each source is cut once, as a person's photos are adjacent."""
    photos = find_photos([DATA / "vision/skin/sfa"])
    sources = [list(part) for _, part in groupby(photos, lambda p: p.path.name.split("_")[0])]
    return (
        [photo for part in sources for photo in part[: len(part) // 2]],
        [photo for part in sources for photo in part[len(part) // 2 :]],
    )


def in_another_light(sample: Sample, rng: np.random.Generator) -> Sample:
    """SFA is dim and yellowish, so exposure, white balance and saturation are varied widely."""
    exposure = rng.uniform(100, 245) / sample.skin.mean(axis=0).max()
    gains = exposure * np.exp(rng.normal((0, -0.03, 0.05), (0.02, 0.02, 0.06)))
    saturation = rng.uniform(0.8, 1.2)

    def relit(colours: Image) -> Image:
        lit = colours * gains
        grey = lit.mean(axis=1, keepdims=True)
        return (grey + (lit - grey) * saturation).clip(0, 255).astype(np.uint8)

    return Sample(relit(sample.skin), relit(sample.other))


def main() -> None:
    rng = np.random.default_rng(0)
    photos = sfa_halves()[0]
    taken = take_samples([*photos, *find_scenes(DATA / "vision/backgrounds")], 1000, 3000)
    portraits = [Sample(one.skin, one.other[:300]) for one in taken[: len(photos)]]
    samples = [in_another_light(one, rng) for one in portraits for _ in range(LIGHTS_A_PHOTO)]
    model = calibrate([*samples, *taken[len(photos) :]])
    (ROOT / "models/weights/skin.json").write_text(model.model_dump_json(indent=1) + "\n")


if __name__ == "__main__":
    main()
