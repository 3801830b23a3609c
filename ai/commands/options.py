"""Options that several commands share."""

import click

from games.chance import MAX_SEED

SEED = click.IntRange(0, MAX_SEED)
FAILED_CHECK = 1


def _settings(_context: click.Context, _option: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    settings = {}
    for pair in pairs:
        key, equals, value = (part.strip() for part in pair.partition("="))
        if not equals or not key:
            raise click.BadParameter(f"{pair!r} should be KEY=VALUE")
        settings[key] = value
    return settings


settings_option = click.option(
    "--set", "settings", metavar="KEY=VALUE", multiple=True, callback=_settings, help="A setting of the game."
)
