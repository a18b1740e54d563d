"""`druide run`: its options. The work is in `runner`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, get_args

import typer
from pydantic import ValidationError

from druide.errors import DruideError
from druide.validation import explain
from druide.wire.options import Engine, Extra, StreamOptions
from druide.wire.streams import Source

if TYPE_CHECKING:
    from druide.pipeline.enrolments import Enrolments


def run(
    inputs: Annotated[
        list[str],
        typer.Argument(metavar="INPUT...", help="Pictures, videos, folders or stream URLs."),
    ],
    engine: Annotated[Engine, typer.Option()] = "fused",
    mirrored: Annotated[bool, typer.Option("--mirrored", help="A selfie view.")] = False,
    rotate: Annotated[int, typer.Option(help="Turn the input clockwise: 90, 180 or 270.")] = 0,
    extras: Annotated[
        list[str] | None,
        typer.Option("--with", metavar="A,B", help=f"Any of {', '.join(get_args(Extra))}."),
    ] = None,
    stereo: Annotated[
        str | None,
        typer.Option(metavar="METRES,DEGREES", help="Baseline and field of view of a stereo pair."),
    ] = None,
    signer: Annotated[str | None, typer.Option(help="An enrolled signer to adapt to.")] = None,
    text: Annotated[bool, typer.Option("--text", help="Print the kana instead of JSON.")] = False,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="An annotated copy: a file, or a folder for several."),
    ] = None,
    subtitles: Annotated[
        Path | None, typer.Option(help="WebVTT subtitles: a .vtt file, or a folder for several.")
    ] = None,
    seconds: Annotated[
        float | None, typer.Option(min=0, help="Stop after this much of each video or stream.")
    ] = None,
    data_dir: Annotated[
        Path | None, typer.Option(help="The server's data folder, for --signer and --with person.")
    ] = None,
    username: Annotated[str | None, typer.Option(help="For a stream.")] = None,
    password: Annotated[
        str | None, typer.Option(envvar="DRUIDE_STREAM_PASSWORD", help="As typed, not encoded.")
    ] = None,
    transport: Annotated[Literal["tcp", "udp"], typer.Option(help="For RTSP.")] = "tcp",
    verify_tls: Annotated[
        bool, typer.Option(help="Refuse a camera whose certificate is not trusted.")
    ] = True,
) -> None:
    """Find faces, hands and kana, and print one result a line. It needs no server."""
    from druide.cli.batch import Batch
    from druide.cli.jobs import plan_jobs
    from druide.cli.runner import Runner

    chosen = {"engine": engine, "mirrored": mirrored, "rotate": rotate, "stereo": stereo}
    link = {"url": "-", "transport": transport, "verify_tls": verify_tls}
    try:
        options = StreamOptions.model_validate(chosen | {"with": extras or [], "signer": signer})
        login = Source.model_validate(link | {"username": username, "password": password})
    except ValidationError as error:
        raise DruideError(f"An option is wrong. {explain(error.errors())}") from None
    enrolments = _read_enrolments(options, data_dir)
    with Batch() as batch:
        runner = Runner(batch, options, enrolments, as_text=text, seconds=seconds, login=login)
        for job in batch.each(plan_jobs(batch, inputs, output, subtitles)):
            with batch.attempt(job.name):
                runner.run(job)


def _read_enrolments(options: StreamOptions, data_dir: Path | None) -> "Enrolments":
    from contextlib import closing

    from druide.pipeline.enrolments import NO_ENROLMENTS

    if options.signer is None and "person" not in options.extras:
        return NO_ENROLMENTS

    from druide.enrolled import load_enrolments
    from druide.settings import load_settings
    from druide.store import Store

    with closing(Store(load_settings(data_dir=data_dir).data_dir)) as store:
        enrolments = load_enrolments(store, options)
    if "person" in options.extras and not enrolments.people.names:
        typer.echo(f"druide: Nobody is enrolled in {store.path}, so nobody is named.", err=True)
    return enrolments
