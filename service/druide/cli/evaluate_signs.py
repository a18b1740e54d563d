"""`druide evaluate kana`, `adaptation`, `words` and `silence`."""

from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated

import typer

from druide.cli.figures import check_plot, print_figures
from druide.errors import DruideError
from druide.wire.options import Engine, PictureOptions, StreamOptions

Flip = Annotated[bool, typer.Option(help="Mirror the input, as a left-handed signer would be.")]
Plot = Annotated[Path | None, typer.Option(help="Draw the confusions in this .png, .svg or .pdf.")]


def _plotter(
    plot: Path | None, inputs: Iterable[Path]
) -> Callable[[Counter[tuple[str, str]]], None]:
    """Refuses a plot that cannot be made now, not after minutes of scoring."""
    from druide.media.inputs import check_outputs

    if plot is None:
        return lambda _: None
    check_plot(plot)
    check_outputs([plot], inputs)
    try:
        from druide.evaluation.confusion import plot_confusion
    except ModuleNotFoundError:
        raise DruideError("--plot needs matplotlib: pip install matplotlib.") from None
    return lambda pairs: plot_confusion(pairs, plot)


def kana(
    paths: Annotated[
        list[Path],
        typer.Argument(help="Landmark files (.npz), or folders of pictures as KANA/NAME.jpg."),
    ],
    engine: Annotated[Engine, typer.Option(help="Reads the pictures.")] = "fused",
    flip: Flip = False,
    plot: Plot = None,
) -> None:
    """Accuracy on still kana, and how often other shapes are refused."""
    from druide.cli.batch import Batch
    from druide.evaluation.kana import KanaScore, label_of
    from druide.evaluation.recordings import read_recordings
    from druide.media.inputs import is_picture, list_inputs
    from druide.media.pictures import read_picture
    from druide.pipeline.analysis import analyze_picture
    from druide.signs.classifier import SignReader

    landmarks = [path for path in paths if path.suffix.lower() == ".npz"]
    files = [found.path for path in paths if path not in landmarks for found in list_inputs(path)]
    pictures = list(filter(is_picture, files))
    draw, score = _plotter(plot, pictures), KanaScore()
    for path in landmarks:
        for recording in read_recordings(path):
            score.add_recording(recording, SignReader({}), flip=flip)
    with Batch() as batch:
        for path in batch.each(pictures):
            with batch.attempt(str(path)):
                image = read_picture(path).image
                result = analyze_picture(
                    image[:, ::-1] if flip else image, PictureOptions(engine=engine)
                )
                signs = [hand.sign for hand in result.hands if hand.sign]
                score.add(label_of(path), max(signs, key=lambda sign: sign.score, default=None))
    if not score.pairs:
        raise DruideError("Nothing there is labelled with a still kana.")
    print_figures(score.figures())
    draw(score.pairs)


def adaptation(
    paths: Annotated[list[Path], typer.Argument(help="Landmark files (.npz) of one source.")],
    samples: Annotated[int, typer.Option(min=1, help="Recordings of each kana to enrol.")] = 3,
) -> None:
    """Errors on each signer's other recordings, before and after enrolling a few."""
    from druide.evaluation.kana import KanaScore, enrolments
    from druide.evaluation.recordings import read_recordings
    from druide.signs.classifier import SignReader

    before, after = KanaScore(), KanaScore()
    recordings = [recording for path in paths for recording in read_recordings(path)]
    for adapted, others in enrolments(recordings, samples):
        for recording in others:
            before.add_recording(recording, SignReader({}), flip=False)
            after.add_recording(recording, adapted, flip=False)
    if not before.pairs:
        raise DruideError(f"No signer has more than {samples} recordings of a still kana.")
    print_figures({"adapted": False, **before.figures()})
    print_figures({"adapted": True, **after.figures()})


def words(
    table: Annotated[Path, typer.Argument(help="A CSV file with the columns file and text.")],
    engine: Engine = "fused",
    flip: Flip = False,
    every: Annotated[int, typer.Option(min=1, help="2 halves the frame rate.")] = 1,
    joined: Annotated[bool, typer.Option(help="Play the videos as one stream.")] = False,
    plot: Plot = None,
) -> None:
    """Character error rate on videos of spelled words. Each misreading gets a line."""
    from druide.evaluation.words import labelled_videos

    videos = labelled_videos(table)
    streams = [videos] if joined else [[video] for video in videos]
    draw = _plotter(plot, [table])
    draw(_read(streams, engine, flip, every))


def silence(
    paths: Annotated[list[Path], typer.Argument(help="Videos in which nobody fingerspells.")],
    engine: Engine = "fused",
    flip: Flip = False,
) -> None:
    """Characters a minute where there should be none."""
    from druide.media.inputs import list_inputs

    _read([[(found.path, "")] for path in paths for found in list_inputs(path)], engine, flip, 1)


def _read(
    streams: list[list[tuple[Path, str]]], engine: Engine, flip: bool, every: int
) -> Counter[tuple[str, str]]:
    from druide.cli.batch import Batch
    from druide.evaluation.words import Viewing, WordScore
    from druide.media.video import VideoReader

    score = WordScore()
    with Batch() as batch:
        for videos in batch.each(streams):
            viewing = Viewing(StreamOptions(engine=engine), flip=flip, every=every)
            for path, _ in videos:
                with batch.attempt(str(path)), VideoReader(path) as video:
                    viewing.play(batch.frames(video, video.frame_count), video.rate)
            truth, read = "".join(text for _, text in videos), viewing.text()
            score.add(truth, read, viewing.seconds)
            if read != truth:
                print_figures({"file": str(videos[0][0]), "text": truth, "read": read})
    print_figures(score.figures())
    return score.pairs
