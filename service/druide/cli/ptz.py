"""`druide ptz`: the camera routes of a running server. Each command prints the answer as JSON."""

import json
from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from typer import Context, Option

from druide.cli.remote import DEFAULT_URL, Remote, ServerUrl, Token
from druide.errors import DruideError

app = typer.Typer(no_args_is_help=True)

Camera = Annotated[str, typer.Argument(help="The camera's id.")]
Span = Annotated[tuple[float, float] | None, Option(metavar="LOW HIGH")]


@app.callback()
def ptz(context: Context, server: ServerUrl = DEFAULT_URL, token: Token = None) -> None:
    """Attach, steer and calibrate the cameras of a running server."""
    context.obj = Remote(server, token)


def _send(context: Context, method: str, *path: object, body: object = None) -> None:
    if (answer := context.obj.call(method, "cameras", *path, body=body)) is not None:
        typer.echo(json.dumps(answer, indent=2, ensure_ascii=False))


def _options(context: Context) -> dict[str, Any]:
    """A command's options are named as the fields of its request."""
    given = context.params.items()
    return {name: value for name, value in given if name != "camera" and value not in (None, ())}


@app.command("list")
def list_cameras(context: Context) -> None:
    """Every camera, with its position and state."""
    _send(context, "GET")


@app.command()
def add(
    context: Context,
    camera: Camera,
    url: Annotated[str, typer.Argument(help="serial:///dev/ttyUSB0, visca://, tcp:// or udp://")],
    address: Annotated[int, Option(help="Its place in the daisy chain.")] = 1,
    profile: str = "evi-d100",
    invert_pan: Annotated[bool, Option("--invert-pan")] = False,
    invert_tilt: Annotated[bool, Option("--invert-tilt")] = False,
    swap_axes: Annotated[bool, Option("--swap-axes", help="It lies on its side.")] = False,
) -> None:
    """Attach a camera."""
    _send(context, "POST", body={"id": camera, **_options(context)})


@app.command()
def remove(context: Context, camera: Camera) -> None:
    """Stop a camera and forget it."""
    _send(context, "DELETE", camera)


@app.command()
def status(context: Context, camera: Camera) -> None:
    """A camera's position and state."""
    _send(context, "GET", camera)


@app.command()
def info(context: Context, camera: Camera) -> None:
    """What the camera says of its model and its head."""
    _send(context, "GET", camera, "info")


@app.command()
def move(
    context: Context,
    camera: Camera,
    pan: Annotated[float | None, Option(help="Degrees to the right.")] = None,
    tilt: Annotated[float | None, Option(help="Degrees up.")] = None,
    zoom: Annotated[float | None, Option(help="Magnification.")] = None,
    relative: Annotated[bool, Option("--relative", help="Add to the present values.")] = False,
    speed: Annotated[float | None, Option(help="Degrees a second.")] = None,
) -> None:
    """Go to a position."""
    _send(context, "POST", camera, "move", body=_options(context))


@app.command()
def drive(
    context: Context,
    camera: Camera,
    pan: Annotated[float, Option(help="Degrees a second to the right.")] = 0,
    tilt: Annotated[float, Option(help="Degrees a second up.")] = 0,
    zoom: Annotated[float, Option(help="-1 (out) to 1 (in).")] = 0,
    focus: Annotated[float, Option(help="-1 (nearer) to 1 (farther).")] = 0,
    seconds: float = 0.5,
) -> None:
    """Move at a speed for a time."""
    _send(context, "POST", camera, "drive", body=_options(context))


@app.command()
def stop(context: Context, camera: Camera) -> None:
    """Stop every motor, and suspend following."""
    _send(context, "POST", camera, "stop")


@app.command()
def home(context: Context, camera: Camera) -> None:
    """Face straight ahead."""
    _send(context, "POST", camera, "home")


@app.command()
def preset(
    context: Context, camera: Camera, verb: Literal["store", "recall", "erase"], number: int
) -> None:
    """Store, recall or erase a preset. They count from 0."""
    method = {"store": "PUT", "recall": "POST", "erase": "DELETE"}[verb]
    _send(context, method, camera, "presets", number, *(["recall"] if verb == "recall" else []))


@app.command()
def limits(
    context: Context, camera: Camera, pan: Span = None, tilt: Span = None, zoom: Span = None
) -> None:
    """Replace the limits. With no option, lift them."""
    _send(context, "PUT", camera, "limits", body=_options(context))


@app.command()
def settings(
    context: Context,
    camera: Camera,
    changes: Annotated[
        list[str] | None, typer.Argument(metavar="[NAME=VALUE]...", help="Such as power=off.")
    ] = None,
) -> None:
    """Show or change power, focus, white balance and exposure."""
    if not all("=" in change for change in changes or []):
        raise DruideError("Give each change as NAME=VALUE, as in white_balance=indoor.")
    pairs = (change.split("=", 1) for change in changes or [])
    body = {name.replace("-", "_"): value for name, value in pairs}
    _send(context, "PATCH" if body else "GET", camera, "settings", body=body or None)


@app.command()
def trigger(
    context: Context,
    camera: Camera,
    action: Literal["reset", "focus_once", "focus_infinity", "white_balance_once"],
) -> None:
    """Re-initialise the head, or set focus or white balance once."""
    _send(context, "POST", camera, "actions", action)


@app.command()
def follow(
    context: Context,
    camera: Camera,
    stream: Annotated[str, typer.Argument(help="The stream that shows the camera's picture.")],
    track: Annotated[int | None, Option(help="By default the main face.")] = None,
    person: Annotated[str | None, Option(help="An enrolled person.")] = None,
    framing: Literal["face", "signer"] = "face",
    zoom: Annotated[bool, Option("--zoom", help="Zoom to keep the person's size.")] = False,
    aim: Annotated[tuple[float, float] | None, Option(metavar="X Y", help="0.5 0.5")] = None,
    widen_after: Annotated[float | None, Option(help="Seconds lost; 3.")] = None,
    home_after: Annotated[float | None, Option(help="Seconds lost; 10.")] = None,
    home_preset: Annotated[int | None, Option(help="Recall this instead of going home.")] = None,
) -> None:
    """Follow a face, or resume following."""
    _send(context, "PUT", camera, "follow", body=_options(context))


@app.command()
def unfollow(context: Context, camera: Camera) -> None:
    """Stop following."""
    _send(context, "DELETE", camera, "follow")


@app.command()
def calibrate(
    context: Context,
    camera: Camera,
    stream: Annotated[str | None, Option(help="By default the one that it follows.")] = None,
    forget: Annotated[bool, Option("--forget", help="Go back to the profile.")] = False,
) -> None:
    """Measure the view, the directions, the speeds and the video's delay. It takes 40 s."""
    if forget:
        _send(context, "DELETE", camera, "calibration")
    else:
        _send(context, "POST", camera, "calibrate", body={"stream": stream})


@app.command()
def tuning(
    context: Context,
    camera: Camera,
    file: Annotated[
        Path | None, typer.Argument(help="From `druide tune --output`; omit for the defaults.")
    ] = None,
) -> None:
    """Load the follower's settings."""
    try:
        body = json.loads(file.read_bytes()) if file else {}
    except (OSError, ValueError) as error:
        raise DruideError(f"Cannot read {file} as JSON: {error}.") from None
    _send(context, "PUT", camera, "tuning", body=body)
