"""The command tree. Commands import what they need when they run, so that start-up stays quick."""

from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from druide.cli import draw, evaluate, ptz, run, serve, simulate, skin, tune
from druide.errors import DruideError


class PlainErrors(TyperGroup):
    """A fault that the user can mend gets one line, not a traceback."""

    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except DruideError as error:
            typer.echo(f"druide: {error}", err=True)
            raise typer.Exit(1) from None


app = typer.Typer(
    cls=PlainErrors, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False
)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(version("druide"))
        raise typer.Exit


@app.callback()
def druide(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Face boxes, tracks and Japanese fingerspelling from pictures and live video."""


app.command()(serve.serve)
app.command()(serve.token)
app.command()(run.run)
app.command()(draw.draw)
app.add_typer(evaluate.app, name="evaluate")
app.add_typer(skin.app, name="skin")
app.add_typer(ptz.app, name="ptz")
app.command()(simulate.simulate)
app.command()(tune.tune)
