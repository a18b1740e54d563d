"""`druide evaluate blobs` and `postures`: the experiments of Terrillon's report, redone."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from druide.cli.figures import print_figures
from druide.cli.skin import Backgrounds


def blobs(
    inputs: Annotated[list[str], typer.Argument(help="Pictures, videos or folders")],
) -> None:
    """How well `classic` tells face blobs from hand blobs, where `fused` finds them."""
    from druide.cli.batch import Batch
    from druide.evaluation.blob_faces import Labelled, discrimination, model_labelled

    def pictures(batch: Batch) -> Iterator[Labelled]:
        for path, name in batch.each(batch.gather(inputs)):
            with batch.attempt(name):
                yield from model_labelled(path)

    with Batch() as batch:
        for figures in discrimination(pictures(batch)):
            print_figures(figures | {"paper_D": 0.809})


def postures(
    landmarks: Annotated[
        list[Path], typer.Argument(help=".npz files of landmarks, beside the videos that they name")
    ],
    backgrounds: Backgrounds = None,
    shipped: Annotated[
        bool, typer.Option(help="Use the shipped filters, not those of the other recordings")
    ] = False,
) -> None:
    """How well the phase-only filters read held kana, and tell them from background blobs."""
    import numpy as np

    from druide.evaluation import postures as paper
    from druide.evaluation.held_frames import held_frames
    from druide.evaluation.skin_photos import find_scenes
    from druide.hands.phase_filters import default_bank

    scenes = find_scenes(backgrounds) if backgrounds else []
    trials = [paper.make_trial(held) for path in landmarks for held in held_frames(path)]
    bank, sources = (default_bank(), np.array("")) if shipped else paper.bank_of(trials)
    eight = [trial for trial in trials if trial.kana in paper.EIGHT_KANA]
    figures = paper.recognition(eight, paper.read_trials(eight, bank, sources, paper.EIGHT_KANA))
    print_figures({"experiment": "eight kana", "paper_rate": 0.9574, **figures})
    matches = paper.read_trials(trials, bank, sources)
    print_figures({"experiment": "all kana", **paper.recognition(trials, matches)})
    if others := paper.background_blobs(scene.read()[0] for scene in scenes):
        rates = paper.discrimination(matches, [blob.best(bank) for blob in others])
        print_figures({"experiment": "background", "paper_rate": 0.861, **rates})
