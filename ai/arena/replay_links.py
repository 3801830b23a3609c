"""The report's links to the replays of each agent's games."""

import os
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from ai.arena.document import Document, GameEntry
from ai.arena.rows import FAULT_ENDINGS
from ai.arena.tables import ranked_agents
from ai.arena.wording import number

MAX_LINKS = 10_000
"""Shared among the agents, so that the report of a huge bench still opens."""


class Link(NamedTuple):
    text: str
    outcome: str
    address: str


class AgentLinks(NamedTuple):
    agent: str
    links: list[Link]
    left_out: int


def replay_links(document: Document, folder: Path | None) -> list[AgentLinks]:
    """Returns each agent's links, faults first. With the report's `folder`, replays are files; else URLs."""
    agents = ranked_agents(document)
    found = []
    for agent in agents:
        games = [(game, replay) for game in agent["games"] if (replay := game.get("replay"))]
        games.sort(key=lambda each: each[0]["outcome"] not in FAULT_ENDINGS)
        links = [
            Link(_describe(game, document), game["outcome"], _address(replay, folder))
            for game, replay in games[: max(MAX_LINKS // len(agents), 1)]
        ]
        if links:
            found.append(AgentLinks(agent["agent"], links, len(games) - len(links)))
    return found


def _describe(game: GameEntry, document: Document) -> str:
    if "seat" not in game:
        return f"Seed {game['seed']}, score {number(game['score'])}"
    rival = f" against {game.get('opponent')}" if document["round_robin"] else ""
    return f"Seed {game['seed']} as {game['seat']}{rival}"


def _address(replay: str, folder: Path | None) -> str:
    """Returns a relative address where it can, so that the report and its replays can be moved together."""
    if folder is None:
        return replay
    try:
        return quote(os.fsencode(Path(os.path.relpath(replay, folder)).as_posix()))
    except ValueError:  # On Windows, they lie on different drives.
        return Path(replay).absolute().as_uri()
