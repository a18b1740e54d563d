"""`druide evaluate skin`."""

from typing import Annotated, get_args

import typer

from druide.cli.figures import print_figures
from druide.cli.skin import Folders, ModelFile
from druide.wire.skin import SkinMethod


def skin(
    folders: Folders,
    method: Annotated[SkinMethod | None, typer.Option(help="By default, each in turn.")] = None,
    casts: Annotated[bool, typer.Option(help="Give the photos five poor lights in turn.")] = False,
    model_file: ModelFile = None,
) -> None:
    """F1 and Zheng's seven metrics of skin masks, beside those of the usual fixed YCrCb box."""
    from druide.cli.batch import Batch
    from druide.evaluation.skin import fixed_box, masker, score_photos, scores
    from druide.evaluation.skin_photos import find_photos
    from druide.skin.model import load_model

    model = load_model(model_file) if model_file else None
    photos = find_photos(folders)
    maskers = {name: masker(name, model) for name in ([method] if method else get_args(SkinMethod))}
    with Batch() as batch:
        shares = score_photos(batch.each(photos), {**maskers, "fixed box": fixed_box}, casts)
    for name, rows in shares.items():
        print_figures({"method": name, "photos": len(rows), **scores(rows)})
