"""Makes a late board look like one that the champion's networks know (Guei et al., 2022)."""

from typing import NamedTuple

from games.twenty48 import Board

LARGEST_KNOWN_RANK = 14
"""That of a 16384."""
LATE_TILE_SUM = 16384 + 8192
"""Training seldom gets past this, so the general network judges a downgraded board better."""
NEAR_MERGE_RANK = 5
"""With nothing above a 32 missing, the great merge is in sight, and the true board shows it better."""

_BESIDE_CORNER = {0: (1, 4), 3: (2, 7), 12: (8, 13), 15: (11, 14)}


class View(NamedTuple):
    ranks: list[int]
    is_finale: bool


def downgraded(board: Board, *, knows_finale: bool) -> View:
    """Halves every tile above the largest missing one, which keeps their order and every legal move."""
    ranks = [tile.bit_length() - 1 if tile else 0 for row in board for tile in row]
    tile_sum = sum(map(sum, board))
    while tile_sum >= LATE_TILE_SUM:
        top = max(ranks)
        if knows_finale and top == LARGEST_KNOWN_RANK and _is_finale(ranks):
            return View(ranks, is_finale=True)
        missing = max(set(range(1, top)).difference(ranks), default=1)
        if missing <= NEAR_MERGE_RANK and top <= LARGEST_KNOWN_RANK:
            break
        ranks = [rank - (rank > missing) for rank in ranks]
        tile_sum = sum(1 << rank for rank in ranks if rank)
    return View(ranks, is_finale=False)


def _is_finale(ranks: list[int]) -> bool:
    """Returns whether a 16384 is in a corner with an 8192 beside it, and there is a 4096."""
    beside = _BESIDE_CORNER.get(ranks.index(LARGEST_KNOWN_RANK), ())
    return LARGEST_KNOWN_RANK - 2 in ranks and any(ranks[cell] == LARGEST_KNOWN_RANK - 1 for cell in beside)
