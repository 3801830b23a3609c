"""The entry point: `python app.py`, or the `pentacade` command."""

import io
import sys
from importlib import import_module

import click

from games.errors import InputError

COMMANDS = {
    "serve": "server.command",
    "copy-data": "server.copy_command",
    "bench": "ai.commands.bench",
    "grade": "ai.commands.grade",
    "replay": "ai.commands.replay",
    "train": "ai.commands.train",
    "new-agent": "ai.commands.new_agent",
    "check": "ai.commands.check",
    "debug": "ai.commands.debug",
}
WRONG_INPUT = 2


class Commands(click.Group):
    """Imports only the command that runs, so that each starts quickly."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(import_module(COMMANDS[cmd_name]), cmd_name.replace("-", "_"))
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not args or (args[0].startswith("-") and args[0] not in ctx.help_option_names):
            args = ["serve", *args]
        return super().parse_args(ctx, args)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
def commands() -> None:
    """A browser arcade of five games, each with a switch that hands it to an AI.

    With no command, it serves the arcade.
    """


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # A file's name may have letters that the output lacks.
    try:
        commands(prog_name="pentacade")
    except InputError as error:
        click.echo(f"Error: {error}", err=True)
        sys.exit(WRONG_INPUT)


if __name__ == "__main__":
    main()
