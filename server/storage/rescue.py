"""When the server stops with games that its database would not take, puts them somewhere else."""

import tempfile
from contextlib import closing, suppress
from pathlib import Path

from click import ClickException
from sqlalchemy import select

from server.config import Config
from server.errors import Unavailable
from server.storage.database import Database
from server.storage.leases import Leases
from server.storage.schema import games
from server.storage.writer import Writer


def rescue_unsaved(database: Database, writer: Writer) -> None:
    """Raises ClickException, which says where they are or that they are lost, unless there are none."""
    waiting = [game for game in writer.unsaved_games() if game.match.line.length]
    keys = {game.record.id for game in waiting}
    if database.problem:
        played = select(games.c.id).where(games.c.length > 0)
        keys.update(database.run(lambda connection: list(connection.scalars(played))))
    if not keys:
        return
    place = "the database" if database.is_shared else "the data folder"
    count = f"{len(keys):,} game{'' if len(keys) == 1 else 's'} could not be saved in {place}"
    remedy = "add it with `pentacade copy-data`" if database.is_shared else "open it with --data"
    with suppress(OSError, Unavailable):
        folder = Path(tempfile.mkdtemp(prefix="pentacade-rescued-"))
        with closing(Database(folder)) as refuge, closing(Leases(refuge, Config(folder))) as leases:
            if database.problem:
                database.copy_to(refuge)
            with closing(Writer(refuge, leases)) as other_writer:
                for game in waiting:
                    other_writer.save_game(game, None)
        if not other_writer.problem:
            raise ClickException(f"{count}. Move {folder} somewhere safe, and {remedy}.")
    raise ClickException(f"{count}, nor in the temporary folder. What was not saved is lost.")
