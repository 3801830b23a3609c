"""A proven result, as a value and in words."""

from typing import NamedTuple

UNIT = "result (1 wins, -1 loses)"
_COST_OF_A_MOVE = 0.001


class Verdict(NamedTuple):
    """What perfect play gives the mover."""

    result: int
    """1, 0 or -1."""
    plies: int = 0
    """Both sides' moves up to the winning one."""

    @property
    def value(self) -> float:
        """Returns nearly the result: more for a quicker win or a slower loss."""
        return round(self.result * (1 - _COST_OF_A_MOVE * (self._winning_moves - 1)), 3)

    @property
    def label(self) -> str:
        return f"{'win' if self.result > 0 else 'lose'} in {self._winning_moves}" if self.result else "draw"

    @property
    def short_label(self) -> str:
        return f"{'W' if self.result > 0 else 'L'}{self._winning_moves}" if self.result else "D"

    @property
    def tone(self) -> str:
        return ("danger", "muted", "good")[self.result + 1]

    @property
    def sentence(self) -> str:
        """Returns why a move with this verdict is played, given that no other has a better one."""
        if self.result > 0:
            return "Wins now." if self.plies == 1 else f"Wins in {self._winning_moves}, whatever the reply."
        if self.result < 0:
            return f"Every move loses to perfect play; this one loses in {self._winning_moves}."
        return "No move wins against perfect play, and this one holds the draw."

    @property
    def _winning_moves(self) -> int:
        return (self.plies + 1) // 2
