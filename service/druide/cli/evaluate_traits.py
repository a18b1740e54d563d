"""`druide evaluate direction`, `people` and `stereo`."""

from pathlib import Path
from typing import Annotated

import typer

from druide.cli.figures import print_figures


def direction(
    folder: Annotated[Path, typer.Argument(help="Holds images/ and pose.csv")],
    widest: Annotated[float, typer.Option(min=0, help="Leave out pans beyond this")] = 45,
) -> None:
    """The error of yaw in degrees, and how many heads got no direction."""
    from druide.cli.batch import Batch
    from druide.evaluation.direction import Pose, direction_figures, yaw_error
    from druide.evaluation.labels import read_labels
    from druide.media.pictures import read_picture

    poses = [pose for pose in read_labels(folder / "pose.csv", Pose) if abs(pose.pan_deg) <= widest]
    errors = []
    with Batch() as batch:
        for pose in batch.each(poses):
            with batch.attempt(pose.file):
                image = read_picture(folder / "images" / pose.file).image
                errors.append((pose, yaw_error(image, pose)))
    print_figures(direction_figures(errors))


def people(
    folder: Annotated[Path, typer.Argument(help="Holds a folder of photos for each person")],
    enrol: Annotated[int, typer.Option(min=1, help="Photos to enrol of each person")] = 5,
    skip: Annotated[int, typer.Option(min=0, help="Leave out the first people")] = 0,
) -> None:
    """How many of the enrolled are named, and how many strangers are."""
    from druide.arrays import Floats
    from druide.cli.batch import Batch
    from druide.evaluation.people import people_figures, signature_or_none
    from druide.media.pictures import read_picture

    albums: dict[str, list[Floats | None]] = {}
    with Batch() as batch:
        photos = [photo for photo in batch.gather([str(folder)]) if "/" in photo.name]
        names = list(dict.fromkeys(photo.name.split("/")[0] for photo in photos))[skip:]
        for path, name in batch.each([p for p in photos if p.name.split("/")[0] in names]):
            with batch.attempt(name):
                signature = signature_or_none(read_picture(path).image)
                albums.setdefault(name.split("/")[0], []).append(signature)
    print_figures(people_figures(albums, enrol))


def stereo(
    folder: Annotated[Path, typer.Argument(help="Holds a folder for each rectified pair")],
) -> None:
    """The error of disparity in pixels, on regions the size of faces."""
    from druide.cli.batch import Batch
    from druide.evaluation.stereo import region_errors, stereo_figures

    errors: list[float] = []
    with Batch() as batch:
        for left in batch.each(sorted(folder.glob("*/left.png"))):
            with batch.attempt(str(left.parent)):
                errors += region_errors(left.parent)
    print_figures(stereo_figures(errors))
