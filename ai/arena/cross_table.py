"""A round robin's cross-table: the points that each agent took from each other one."""

from collections import defaultdict
from typing import NamedTuple

from ai.arena.document import Document
from ai.arena.tables import ranked_agents

TITLE = "Points that each row took from each column"


class Cell(NamedTuple):
    points: float
    games: int

    @property
    def text(self) -> str:
        return f"{self.points:.1f}".removesuffix(".0")


class Line(NamedTuple):
    number: int
    """Its place from the top, which also heads its column."""
    agent: str
    cells: list[Cell | None]
    """None against itself, and against an agent that it has yet to meet."""


def cross_table(document: Document) -> list[Line]:
    """Returns a line for each agent, best first, or none if the bench is not a round robin."""
    agents = ranked_agents(document) if document["round_robin"] else []
    lines = []
    for number, agent in enumerate(agents, 1):
        points = defaultdict(list)
        for game in agent["games"]:
            points[game["opponent"]].append(game["score"])
        matches = [points[rival["agent"]] for rival in agents]
        cells = [Cell(sum(match), len(match)) if match else None for match in matches]
        lines.append(Line(number, agent["agent"], cells))
    return lines
