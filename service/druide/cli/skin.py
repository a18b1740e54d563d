"""`druide skin`."""

import math
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from druide.media.files import write_file
from druide.wire.skin import SkinMethod, SkinOutput

if TYPE_CHECKING:
    from druide.cli.batch import Batch
    from druide.evaluation.skin_photos import Photo
    from druide.skin.model import SkinModel
    from druide.skin.samples import Sample

app = typer.Typer(no_args_is_help=True, help="Segment skin, fit its colour, and study it.")

Folders = Annotated[list[Path], typer.Argument(help="Folders that hold images/ and masks/.")]
Backgrounds = Annotated[Path | None, typer.Option(help="A folder of scenes that hold no skin.")]
ModelFile = Annotated[
    Path | None, typer.Option("--model", help="A model from `druide skin calibrate`.")
]

OTHER_PIXELS_PER_SKIN = 2.5  # As in Terrillon's samples from the web.


@app.command()
def segment(
    inputs: Annotated[list[str], typer.Argument(help="Pictures, videos or folders.")],
    out: Annotated[Path, typer.Option(help="The folder for NAME.png, or NAME.mp4 of a video.")],
    method: SkinMethod = "adaptive",
    output: Annotated[SkinOutput, typer.Option(help="What to write.")] = "mask",
    model_file: ModelFile = None,
) -> None:
    """Write a mask of each input: 255 on skin, 0 elsewhere."""
    from druide.cli.batch import Batch
    from druide.media.inputs import check_outputs, is_picture
    from druide.media.pictures import read_picture, write_picture
    from druide.pipeline.skin import render, segment_picture
    from druide.skin.model import default_model, load_model

    model = load_model(model_file) if model_file else default_model()
    with Batch() as batch:
        jobs = []
        for given in inputs:
            for path, name in batch.gather([given]):
                under = Path(path.name if name == given else name)
                suffix = ".png" if is_picture(path) else ".mp4"
                jobs.append((path, name, out / under.parent / (under.stem + suffix)))
        check_outputs([target for *_, target in jobs], [path for path, *_ in jobs])
        for path, name, target in batch.each(jobs):
            with batch.attempt(name):
                if target.suffix == ".mp4":
                    _segment_video(batch, path, target, method, output, model)
                    continue
                picture = read_picture(path)
                found = segment_picture(picture.image, method, model)
                write_picture(target, render(picture, found, output, model))


def _segment_video(
    batch: "Batch",
    path: Path,
    target: Path,
    method: SkinMethod,
    output: SkinOutput,
    model: "SkinModel",
) -> None:
    from druide.media.pictures import Picture
    from druide.media.video import VideoReader, VideoWriter
    from druide.pipeline.skin import VideoSegmenter, render
    from druide.skin.segmenter import NoColourError

    segmenter = VideoSegmenter(method, model)
    with VideoReader(path) as video, VideoWriter(target, video.rate) as writer:
        for image, full_size, seconds in batch.frames(video, video.frame_count):
            found = segmenter.segment(image, seconds)
            writer.write(render(Picture(image, full_size), found, output, model), seconds)
    if not segmenter.saw_colour:
        target.unlink(missing_ok=True)
        raise NoColourError


def _samples(photos: list["Photo"], backgrounds: Path | None, skin_pixels: int) -> list["Sample"]:
    from druide.cli.batch import Batch
    from druide.evaluation.skin_photos import find_scenes, take_samples

    everything = photos + (find_scenes(backgrounds) if backgrounds else [])
    skin_each = math.ceil(skin_pixels / len(photos))
    other_each = math.ceil(OTHER_PIXELS_PER_SKIN * skin_pixels / len(everything))
    with Batch() as batch:
        return take_samples(batch.each(everything), skin_each, other_each)


@app.command()
def calibrate(
    folders: Folders,
    out: Annotated[Path, typer.Option(help="The model's file, or a folder for skin.json.")],
    plane: Annotated[str, typer.Option(help="The chrominance plane of `gaussian`.")] = "r-g",
    backgrounds: Backgrounds = None,
) -> None:
    """Fit the skin model to your camera, from photos with masks."""
    from druide.evaluation.skin_photos import find_photos
    from druide.skin import model
    from druide.skin.planes import find_plane

    chosen = find_plane(plane)
    target = out if out.suffix.lower() == ".json" else out / "skin.json"
    photos = find_photos(folders)
    fitted = model.calibrate(_samples(photos, backgrounds, 400_000), chosen)
    write_file(target, f"{fitted.model_dump_json(indent=1)}\n".encode())
    typer.echo(f"Fitted on {len(photos)} photos, and wrote {target}.")


@app.command()
def spaces(
    folders: Folders,
    out: Annotated[Path, typer.Option(help="The folder for spaces.csv and spaces.html.")],
    labels: Annotated[Path | None, typer.Option(help="A CSV of file,group,camera.")] = None,
    backgrounds: Backgrounds = None,
    pixels: Annotated[
        int, typer.Option(min=100, max=10_000_000, help="Skin pixels to sample.")
    ] = 1_000_000,
) -> None:
    """Rank 41 chrominance planes for the skin in your photos."""
    from druide.evaluation import skin_report
    from druide.evaluation.skin_photos import find_photos, label_photos
    from druide.media.inputs import check_outputs
    from druide.skin.planes import PLANES
    from druide.skin.study import Study, rank

    photos = find_photos(folders)
    if labels:
        check_outputs([out / "spaces.csv"], [labels])
        photos = label_photos(photos, labels)
    study = Study(_samples(photos, backgrounds, pixels))
    ranking = rank([study.examine(plane, time.thread_time) for plane in PLANES.values()])
    summary = (
        f"{study.skin_pixels:,} skin and {study.other_pixels:,} other pixels "
        f"from {len(photos)} photos."
    )
    # Excel needs the BOM.
    write_file(out / "spaces.csv", skin_report.as_csv(ranking).encode("utf-8-sig"))
    write_file(out / "spaces.html", skin_report.as_html(ranking, summary).encode())
    typer.echo(skin_report.as_text(ranking))
    typer.echo(f"{summary} Wrote {out / 'spaces.html'} and spaces.csv.", err=True)
