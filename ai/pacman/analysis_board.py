"""Pac-Man on the analysis board: a `.lay` maze, and the ways that the ghosts took."""

from collections.abc import Sequence
from contextlib import suppress

from ai.analysis.board import AnalysisBoard, ChanceResult, Reading
from ai.analysis.grid_text import CellError, split_fields
from games.chance import Chance
from games.errors import InputError, validated
from games.grid import Cell
from games.pacman.layouts import check_layout
from games.pacman.maze import DOOR
from games.pacman.position import PacmanPosition
from games.pacman.state import MAX_GHOSTS, Action, State
from games.rules import Position


class Board(AnalysisBoard[State, Action]):
    levels = ("champion", "champion:nodes=40000", "champion:nodes=300000")
    chance_question = "Tap where the ghost went"

    def read_text(self, text: str) -> Reading:
        """Unless a line names the rules, they are the classroom's, or the arcade's for a door or a tunnel."""
        text, fields = split_fields(text)
        rules = fields.get("rules", "arcade" if DOOR in text else "classroom")
        if "rules" not in fields and any(
            not line.strip().startswith("%") for line in text.strip().splitlines()
        ):
            with suppress(InputError):
                return self._start(text, fields, "classroom")
            rules = "arcade"
        return self._start(text, fields, rules)

    def check_cells(self, position: Position) -> None:
        given = validated(PacmanPosition, position, "position")
        faults: list[Cell] = []

        def note(cell: Cell) -> str:
            faults.append(cell)
            return ""

        try:
            maze = check_layout(given.maze, given.rules == "arcade", note).maze
        except InputError as error:
            raise CellError(faults[0], str(error).removeprefix(": ")) from None
        if given.pacman and given.pacman not in maze.floor:
            raise CellError(given.pacman, "Pac-Man cannot have got here from his start")

    def name_results(self, before: State, results: Sequence[State]) -> list[ChanceResult]:
        return [ChanceResult(cells=[ghost.at for ghost in result.ghosts]) for result in results]

    def before_chance(self, before: State, results: Sequence[State]) -> Position:
        return self.rules.position(results[0]._replace(ghosts=before.ghosts, caught=False))

    def _start(self, text: str, fields: Position, rules: object) -> Reading:
        state = self.rules.start_from_file(text.encode(), Chance(0), rules=rules, ghost_count=MAX_GHOSTS)
        return Reading({**self.rules.position(state), **fields})
