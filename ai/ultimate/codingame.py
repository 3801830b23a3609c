"""CodinGame's protocol for ultimate tic-tac-toe.

Each turn the bot is sent the opponent's last move and the legal moves, as `row column`, and prints its own.
"""

import re
from collections.abc import Sequence
from time import perf_counter
from typing import Any

from ai.player import Move
from ai.runtime.faults import CannotFollow
from ai.runtime.protocols import Adapter, Past
from games.chance import Chance
from games.errors import IllegalAction, InputError, quoted
from games.tictactoe import EMPTY
from games.ultimate import UltimateState

_ANSWER = re.compile(r"\s*(-?\d{1,9})\s+(-?\d{1,9})(\s.*)?", re.DOTALL)


class CodinGameAdapter(Adapter):
    """The bot keeps its own board, so it must see every move of the game."""

    _left: UltimateState | None = None
    """Where its last move led."""

    def move(self, state: UltimateState, explain: bool, past: Past | None) -> Move:
        last = self._reply_that_led_to(state)
        if last is None:
            last = self._catch_up(state, past)
        began = perf_counter()
        action, remark = self._ask(last, self.rules.actions(state))
        if action not in self.rules.actions(state):
            raise IllegalAction(f"the bot played {_coordinates(action)}, which is not among the legal moves")
        self._left = self._step(state, action)
        return Move(action, perf_counter() - began, {"why": remark or None})

    def _reply_that_led_to(self, state: UltimateState) -> int | None:
        left = self._left
        replies = self.rules.actions(left) if left else ()
        return next(
            (
                reply
                for reply in replies
                if left and state.cells[reply] != EMPTY and self._step(left, reply).cells == state.cells
            ),
            None,
        )

    def _catch_up(self, state: UltimateState, past: Past | None) -> int | None:
        """Leads a fresh bot through the game so far, and returns the last move.

        The protocol cannot tell a bot its own moves, so each is offered as the only legal one.
        """
        earlier, actions = past() if past else (state, ())
        if self._left:
            self.bot.start()
        marks = [cell for cell, mark in enumerate(earlier.cells) if mark != EMPTY]
        if len(marks) > 1 or (marks and earlier.player != state.player):
            raise CannotFollow("the game did not begin on an empty board")
        last = marks[0] if marks else None
        for number, action in enumerate(actions):
            if earlier.player == state.player and self._ask(last, [action])[0] != action:
                raise CannotFollow(f"offered only move {number + 1} of this game, it played another", number)
            earlier, last = self._step(earlier, action), action
        return last

    def _ask(self, last: int | None, legal: Sequence[int]) -> tuple[int, str]:
        """Returns the bot's move, and whatever it wrote after that."""
        lines = ["-1 -1" if last is None else _coordinates(last), str(len(legal)), *map(_coordinates, legal)]
        line = self.bot.ask("\n".join(lines), self.move_seconds).decode("utf-8-sig", "replace")
        if not (answer := _ANSWER.fullmatch(line)):
            raise InputError(f"the bot should print a row and a column, not {quoted(line.strip())}")
        row, column = int(answer[1]), int(answer[2])
        if not (0 <= row < 9 and 0 <= column < 9):
            raise IllegalAction(f"the bot played {row} {column}, but rows and columns run from 0 to 8")
        return 9 * (row // 3 * 3 + column // 3) + row % 3 * 3 + column % 3, (answer[3] or "").strip()

    def _step(self, state: UltimateState, action: int) -> Any:
        return self.rules.step(state, action, Chance(0))


def _coordinates(action: int) -> str:
    board, cell = divmod(action, 9)
    return f"{board // 3 * 3 + cell // 3} {board % 3 * 3 + cell % 3}"


ADAPTER = CodinGameAdapter
