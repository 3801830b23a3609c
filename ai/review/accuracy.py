"""One figure for a player's moves: 100 is the champion's choice every time, and 0 no better than chance."""

from collections.abc import Iterable

from ai.review.judgement import Judgement


def accuracy_of(judged: Iterable[tuple[Judgement, float]]) -> float | None:
    """Returns the share that was kept of what random moves would have lost, or None if nothing was at stake.

    Each judgement comes with the number of moves that it stands for. A forced move, or one in a game that
    is already decided, counts for nothing either way.
    """
    lost = at_stake = 0.0
    for judgement, moves in judged:
        lost += moves * judgement.loss
        at_stake += moves * (judgement.best - judgement.average)
    return round(100 * max(1 - lost / at_stake, 0), 1) if at_stake > 1e-9 else None
