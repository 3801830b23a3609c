"""`pentacade copy-data`."""

from contextlib import closing
from pathlib import Path

import click

from games.errors import InputError


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option(
    "--database",
    metavar="URL",
    envvar="PENTACADE_DATABASE",
    required=True,
    help="The PostgreSQL database: postgresql://user@host/name.",
)
def copy_data(folder: Path, database: str) -> None:
    """Copy all that a data folder holds into PostgreSQL.

    What is there already stays, so it is safe to repeat, and to copy several folders into one database.
    """
    from server.storage.database import FILE_NAME, Database
    from server.storage.folder_lock import exclusive_use
    from server.storage.saved_weights import SavedWeights

    if not (folder / FILE_NAME).is_file():
        raise InputError(f"{folder} is not a data folder: it has no {FILE_NAME}")
    with (
        closing(Database(database)) as target,
        exclusive_use(folder),
        closing(Database(folder, may_use_memory=False)) as source,
    ):
        SavedWeights(source, folder).sync()  # An earlier release kept them only as files.
        added = source.copy_to(target, replaces=False)
    counts = [f"{table} {count:,}" for table, count in added.items() if count]
    click.echo(f"Copied. New rows: {', '.join(counts) or 'none'}.")
