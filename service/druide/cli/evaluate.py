"""`druide evaluate`: each subcommand scores one ability on a labelled folder, and prints JSON."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from druide.cli import evaluate_classic, evaluate_signs, evaluate_skin, evaluate_traits
from druide.cli.figures import print_figures
from druide.wire.options import Engine, PictureOptions, StreamOptions

app = typer.Typer(no_args_is_help=True, help="Score an engine on labelled folders.")
app.command()(evaluate_signs.kana)
app.command()(evaluate_signs.words)
app.command()(evaluate_signs.silence)
app.command()(evaluate_signs.adaptation)
app.command()(evaluate_skin.skin)
app.command()(evaluate_classic.blobs)
app.command()(evaluate_classic.postures)
app.command()(evaluate_traits.direction)
app.command()(evaluate_traits.people)
app.command()(evaluate_traits.stereo)


@app.command()
def faces(
    folder: Annotated[Path, typer.Argument(help="Holds images/ and boxes.csv")],
    engine: Engine = "fused",
    half: Annotated[
        Literal["odd", "even"] | None, typer.Option(help="By the last number in a photo's name")
    ] = None,
    overlap: Annotated[float, typer.Option(min=0.01, max=1, help="Needed for a hit")] = 0.5,
    smallest: Annotated[float, typer.Option(min=0, help="Ignore faces under this height")] = 0,
) -> None:
    """Recall, precision and F1 of face boxes in photos."""
    import numpy as np

    from druide.cli.batch import Batch
    from druide.evaluation.faces import FaceScore, labelled_photos
    from druide.media.pictures import read_picture
    from druide.pipeline.analysis import analyze_picture

    photos = labelled_photos(folder, half)
    score, options = FaceScore(overlap, smallest), PictureOptions(engine=engine)
    with Batch() as batch:
        for path in batch.each(list(photos)):
            with batch.attempt(str(path)):
                image, full_size = read_picture(path)
                result = analyze_picture(image, options, full_size=full_size)
                score.add([np.array(face.box) for face in result.faces], photos[path])
    print_figures({"photos": len(photos), **score.figures()})


@app.command()
def tracks(
    folder: Annotated[Path, typer.Argument(help="Holds video.mp4 and boxes.csv")],
    engine: Engine = "fused",
) -> None:
    """How well one track id stays with each labelled face in a video."""
    import numpy as np

    from druide.cli.batch import Batch
    from druide.errors import DruideError
    from druide.evaluation.tracks import TrackScore, labelled_frames
    from druide.media.video import VideoReader
    from druide.pipeline.analysis import VideoAnalyzer

    labels, path = labelled_frames(folder), folder / "video.mp4"
    score, analyzer = TrackScore(), VideoAnalyzer(StreamOptions(engine=engine, spelling=False))
    with Batch() as batch, batch.attempt(str(path)), VideoReader(path) as video:
        for index, frame in enumerate(batch.frames(video, video.frame_count)):
            result = analyzer.update(frame.image, frame.time, full_size=frame.full_size)
            found = {face.track: np.array(face.box) for face in result.faces if face.track}
            score.add(found, labels.pop(index, {}))
        if labels:
            raise DruideError(
                f"It was read up to frame {index}, but labels go on to {max(labels)}."
            )
    print_figures(score.figures())
