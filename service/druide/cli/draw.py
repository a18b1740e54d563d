"""`druide draw`."""

from pathlib import Path
from typing import Annotated

import typer

from druide.errors import DruideError


def draw(
    text: Annotated[str, typer.Argument(help="Hiragana or katakana. A space parts two words.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="A video, or a picture of the first kana.")
    ],
    width: Annotated[int, typer.Option(min=64, max=3840)] = 640,
    height: Annotated[int, typer.Option(min=64, max=3840)] = 480,
    fps: Annotated[int, typer.Option(min=1, max=120)] = 30,
    pace: Annotated[float, typer.Option(min=0.3, max=10, help="Seconds a kana.")] = 1.1,
) -> None:
    """Make a video of a drawn signer who spells TEXT, to try druide without a camera."""
    from druide.cli.batch import Batch
    from druide.drawing.signer import DrawnSigner
    from druide.media import pictures
    from druide.media.video import VideoWriter

    signer = DrawnSigner(text, seconds_per_kana=pace)
    if not signer.performance.signs:
        raise DruideError("Give some kana to spell, such as あいうえお.")
    if output.suffix.lower() in pictures.WRITABLE_SUFFIXES:
        pictures.write_picture(
            output, signer.picture(signer.performance.signs[0].start, (width, height))
        )
        return
    count = round(signer.performance.duration * fps)
    with Batch() as batch, VideoWriter(output, fps) as video:
        for index in batch.frames(range(count), count):
            video.write(signer.picture(index / fps, (width, height)), index / fps)
