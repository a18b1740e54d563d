"""`druide serve` and `druide token`."""

from pathlib import Path
from typing import Annotated

import typer

from druide.errors import DruideError

Config = Annotated[
    Path | None, typer.Option(envvar="DRUIDE_CONFIG", help="A TOML file of settings and streams.")
]
DataDir = Annotated[
    Path | None, typer.Option(help="Where streams, cameras and enrolments are kept.")
]


def serve(
    host: Annotated[
        str | None, typer.Option(help="127.0.0.1 by default. Any other address needs the token.")
    ] = None,
    port: Annotated[int | None, typer.Option(help="8000 by default; 0 picks a free one.")] = None,
    config: Config = None,
    data_dir: DataDir = None,
    workers: Annotated[
        int | None, typer.Option(help="By default up to one a core, started as work arrives.")
    ] = None,
    stream: Annotated[
        list[str] | None,
        typer.Option(metavar="ID=SOURCE", help="A URL, a capture device or a file to loop."),
    ] = None,
    ray: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run the workers on this Ray cluster.")
    ] = None,
    demo: Annotated[
        bool, typer.Option("--demo", help="Add a simulated camera that follows a drawn signer.")
    ] = False,
) -> None:
    """Serve the console and the API."""
    from druide.api import listener
    from druide.settings import load_settings

    settings = load_settings(
        config,
        [_stream_entry(text) for text in stream or []],
        host=host,
        port=port,
        data_dir=data_dir,
        workers=workers,
        ray=ray,
        demo=demo or None,
    )
    listener.serve(settings)


def _stream_entry(text: str) -> dict[str, str]:
    name, _, url = text.partition("=")
    if not url or "/" in name:
        raise DruideError("Give --stream an id and a source, as in --stream room=/dev/video0.")
    return {"id": name, "url": url}


def token(
    config: Config = None,
    data_dir: DataDir = None,
    renew: Annotated[
        bool, typer.Option("--renew", help="Replace the stored token, from the next start.")
    ] = False,
) -> None:
    """Show the token that the server asks for on any address but loopback."""
    from contextlib import closing

    from druide.credentials import stored_secret, token_of
    from druide.settings import load_settings
    from druide.store import Store

    settings = load_settings(config, data_dir=data_dir)
    if renew and settings.token:
        raise DruideError("The token comes from DRUIDE_TOKEN or the config file. Change it there.")
    with closing(Store(settings.data_dir)) as store:
        typer.echo(stored_secret(store, "token", renew) if renew else token_of(settings, store))
