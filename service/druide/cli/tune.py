"""`druide tune`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from druide.cli.figures import check_plot
from druide.cli.remote import DEFAULT_URL, Remote, ServerUrl, Token
from druide.errors import DruideError
from druide.media.files import explain_os_errors, write_file

if TYPE_CHECKING:
    from druide.ptz.simulator.trial import Rig
    from druide.wire.cameras import CameraStatus


def tune(
    camera: Annotated[
        str | None,
        typer.Argument(help="A camera of the server: uses its calibration, and saves to it."),
    ] = None,
    profile: Annotated[str, Option(help="The model to simulate, without a camera.")] = "evi-d100",
    delay: Annotated[float | None, Option(min=0, max=1, help="Seconds of video delay.")] = None,
    acceleration: Annotated[float | None, Option(min=10, help="Degrees a second squared.")] = None,
    zoom: Annotated[float, Option(min=1, max=5, help="The usual magnification.")] = 1,
    output: Annotated[Path | None, Option(help="Write the settings to this JSON file.")] = None,
    plot: Annotated[Path, Option(help="Before and after; .png, .svg or .pdf.")] = Path(
        "tuning.png"
    ),
    generations: Annotated[int, Option(min=1)] = 12,
    seed: Annotated[int, Option(min=1)] = 1,
    server: ServerUrl = DEFAULT_URL,
    token: Token = None,
) -> None:
    """Tune the follower for one camera, on the simulator. It takes a minute or two."""
    from rich.console import Console
    from rich.progress import Progress

    from druide.wire.cameras import CameraStatus

    try:
        from druide.ptz import plots, tuning
    except ImportError:
        raise DruideError(
            "Tuning needs more packages: in the clone, pip install '.[tune]'."
        ) from None
    if not (camera or output):
        raise DruideError("Name a camera to save the settings to, or give --output.")
    check_plot(plot)
    if output and (output == plot or output.is_dir()):
        raise DruideError(f"Cannot write {output}: give --output a file of its own.")
    remote = Remote(server, token)
    status = CameraStatus(**remote.call("GET", "cameras", camera)) if camera else None
    rig = _rig(status, profile, zoom, delay, acceleration)
    with Progress(console=Console(stderr=True), transient=True) as progress:
        bar = progress.add_task("Tuning", total=generations * tuning.POPULATION)
        outcome = tuning.tune(rig, generations, seed, lambda: progress.advance(bar))
    traces = {"defaults": outcome.before, "tuned": outcome.after}
    for name, each in traces.items():
        typer.echo(f"{name:8}  {tuning.score(each)}")
    with explain_os_errors(f"write {plot}"):
        plots.compare(traces, plot)
    if not outcome.improved:
        typer.echo("The defaults are as good, on walks that the search did not see. Nothing saved.")
        return
    if output:
        write_file(output, f"{outcome.tuning.model_dump_json(indent=2)}\n".encode())
    if camera:
        remote.call("PUT", "cameras", camera, "tuning", body=outcome.tuning.model_dump())
    typer.echo(f"Saved to {' and '.join(map(str, filter(None, [camera, output])))}.")


def _rig(
    status: "CameraStatus | None",
    profile: str,
    zoom: float,
    delay: float | None,
    acceleration: float | None,
) -> "Rig":
    from druide.ptz.profile import load_profile
    from druide.ptz.simulator.trial import Rig
    from druide.settings import load_settings

    calibration = status.calibration if status else None
    if status and not calibration:
        typer.echo(f"{status.id} is not calibrated, so its profile's figures are used.", err=True)
    model = load_profile(status.profile if status else profile, load_settings().profiles_dir)
    model = model.calibrated(calibration).altered(delay=delay, acceleration=acceleration)
    return Rig(model, zoom, min(calibration.fps, Rig.fps) if calibration else Rig.fps)
