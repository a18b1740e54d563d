"""Scores as lines of JSON, and the files that their plots go to."""

import json
from collections.abc import Mapping
from pathlib import Path

import typer

from druide.errors import DruideError


def print_figures(figures: Mapping[str, object]) -> None:
    short = {name: round(v, 4) if isinstance(v, float) else v for name, v in figures.items()}
    typer.echo(json.dumps(short, ensure_ascii=False))


def check_plot(plot: Path) -> None:
    """Before the work, so that a slip of the keys does not waste minutes."""
    if plot.suffix.lower() not in (".png", ".svg", ".pdf") or not plot.parent.is_dir():
        raise DruideError(f"--plot needs a .png, .svg or .pdf in a folder that exists, not {plot}.")
