"""`pentacade new-agent`."""

from pathlib import Path

import click

from ai.saving import writing
from games.errors import InputError
from games.registry import find_game


@click.command("new-agent")
@click.argument("game")
@click.argument("file", type=click.Path(path_type=Path))
def new_agent(game: str, file: Path) -> None:
    """Write a working agent to start from."""
    from ai.commands.starter import starter_source
    from ai.runtime.folder import is_python
    from ai.terminal import command_text

    source = starter_source(find_game(game))
    if not is_python(file):
        raise InputError(f"{file} should end in .py")
    with writing(file):
        if file.exists():
            raise InputError(f"{file} already exists; choose another name")
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open("x", encoding="utf-8") as opened:
            opened.write(source)

    click.echo(f"Wrote {file}. Edit it, and then:")
    click.echo(f"  {command_text('check', file)}")
    click.echo(f"  {command_text('bench', game, '--agent', file, '--agent', 'random')}")
    click.echo(f"  {command_text('serve', '--agents', file.parent)}")
