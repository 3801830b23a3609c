"""`pentacade serve`."""

from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

import click

from ai.commands.options import trust_option, warn_if_unconfined
from ai.folders import data_folder
from games.errors import InputError
from server.config import SHARED_LIMITS, Config


@click.command()
@click.option("--host", default=Config.host, show_default=True, help="0.0.0.0 lets other devices in.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=Config.port,
    show_default=True,
    help="0 picks a free one.",
)
@click.option(
    "--data",
    type=click.Path(file_okay=False, path_type=Path),
    help="Where games, scores and saved weights are kept.  [default: your data folder]",
)
@click.option(
    "--database",
    metavar="URL",
    envvar="PENTACADE_DATABASE",
    help="Keep them in PostgreSQL instead, which several servers can share: postgresql://user@host/name.",
)
@click.option(
    "--cluster", metavar="ADDRESS", help="Play arena runs and ladders on this Dask scheduler's workers."
)
@click.option(
    "--agents",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder of your own agents, each reloaded when it is saved.",
)
@click.option(
    "--allow-origin",
    metavar="URL",
    multiple=True,
    help="A site whose pages may call /api/, and whose name this server answers to. Repeat for more.",
)
@click.option(
    "--behind-proxy", is_flag=True, help="Take each client's address from the proxy's X-Forwarded-For."
)
@trust_option
@click.option("--no-browser", is_flag=True, help="Do not open the lobby.")
def serve(
    host: str,
    port: int,
    data: Path | None,
    database: str | None,
    cluster: str | None,
    agents: Path | None,
    allow_origin: tuple[str, ...],
    behind_proxy: bool,
    trust: bool,
    no_browser: bool,
) -> None:
    """Serve the arcade until Ctrl-C."""
    from server.launch import launch
    from server.web.guards import checked_origin

    origins = tuple(map(checked_origin, allow_origin))
    if agents:
        warn_if_unconfined(trust)
    config = Config((data or data_folder()).absolute(), host, port, agents, origins, trust=trust)
    if cluster and not find_spec("distributed"):
        raise InputError("--cluster needs Dask: pip install distributed")
    config = replace(
        config,
        behind_proxy=behind_proxy,
        database=database,
        cluster=cluster,
        limits=SHARED_LIMITS if database else config.limits,
    )
    launch(config, open_browser=not no_browser)
