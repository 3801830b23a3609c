"""The perfect player, and the three levels that play its moves some of the time."""

from collections.abc import Iterator

from ai.agent import Agent, Decision, Turn
from ai.insight import Candidate, Insight
from ai.tictactoe import shapes
from ai.tictactoe.levels import LevelAgent
from ai.tictactoe.solver import best_cells, positions_consulted, verdicts
from ai.tictactoe.verdict import UNIT
from games.tictactoe import OTHER, TicTacToeState, marked, open_cells


class Champion(Agent):
    """Knows the exact result of every move, from a minimax search to the end of the game that remembers
    the positions it has met. It takes the quickest win, or else a draw, or else the slowest loss.
    It cannot be beaten from the start.
    """

    game = "tictactoe"

    def decide(self, turn: Turn[TicTacToeState, int]) -> Decision:
        state, before = turn.state, positions_consulted()
        judged = verdicts(state.cells, state.player)
        action = turn.rng.choice(best_cells(judged))
        if not turn.explain:
            return Decision(action)
        insight = Insight(
            candidates=[Candidate(cell, verdict.value) for cell, verdict in judged.items()],
            unit=UNIT,
            plan=list(_best_line(state.cells, state.player, action)),
            why=judged[action].sentence,
            shapes=[
                {"kind": "cell", "at": shapes.locate(action)},
                *(shapes.label(shapes.locate(cell), each.label, each.tone) for cell, each in judged.items()),
            ],
            work={"depth": len(judged), "nodes": positions_consulted() - before},
        )
        return Decision(action, insight)


def _best_line(cells: str, player: str, action: int) -> Iterator[int]:
    yield action
    cells, player = marked(cells, action, player), OTHER[player]
    if open_cells(cells):
        yield from _best_line(cells, player, best_cells(verdicts(cells, player))[0])


class _Level(LevelAgent):
    game, champion = "tictactoe", Champion


class Easy(_Level):
    """Marks a free cell at random. The exact results on the board show what it could have known."""

    level = "easy"


class Medium(_Level):
    """Throws the dice before each move. Half of the time it plays perfectly, and otherwise at random."""

    level = "medium"


class Hard(_Level):
    """Always plays a perfect move, found by minimax. A draw is the most that you can get from it."""

    level = "hard"
