"""Options that several commands share."""

import click

from games.chance import MAX_SEED
from games.errors import InputError

SEED = click.IntRange(0, MAX_SEED)
FAILED_CHECK = 1


def _settings(_context: click.Context, _option: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    settings: dict[str, str] = {}
    for pair in pairs:
        key, equals, value = (part.strip() for part in pair.partition("="))
        if not equals or not key:
            raise click.BadParameter(f"{pair!r} should be KEY=VALUE")
        if settings.setdefault(key, value) != value:
            raise click.BadParameter(
                f"{key} is given twice, as {settings[key]!r} and {value!r}; give one of them"
            )
    return settings


settings_option = click.option(
    "--set", "settings", metavar="KEY=VALUE", multiple=True, callback=_settings, help="A setting of the game."
)
game_option = click.option("--game", metavar="GAME", help="What it plays, if the agent does not say.")
trust_option = click.option(
    "--trust", is_flag=True, help="Let your own agents read, write and connect wherever you can."
)


def warn_if_unconfined(trust: bool, is_whole_folder: bool = False) -> None:
    """Says so if outside agents are about to run unconfined unasked. A whole folder of them is refused."""
    from ai.runtime import confinement

    if trust or confinement.is_available():
        return
    if is_whole_folder:
        raise InputError(
            f"{confinement.UNAVAILABLE}. To run a whole folder of them all the same, add --trust"
        )
    click.echo(confinement.UNCONFINED, err=True)
