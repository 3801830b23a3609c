"""The parts of insight that every Tetris agent shares."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise

from ai.insight import Candidate, Insight, Shape
from ai.tetris.features import holes
from games.tetris.board import cells_of, clear_rows, mask_of
from games.tetris.pieces import Cells
from games.tetris.state import Placement, TetrisState

GHOSTS = 3
_CLEARS = ("", "single", "double", "triple", "tetris")

Rated = list[tuple[float, Placement]]
"""Placements with their ratings, the chosen one first."""


def rated_insight(
    board: int, ranked: Rated, plan: Sequence[Placement], why: str, lead: Mapping[str, float], **work: int
) -> Insight:
    """Returns the insight of an agent that rates placements and never holds."""
    shapes = hole_marks(board) + ghosts([placement for _, placement in ranked])
    if len(plan) > 1:
        shapes += numbered_plan(board, [placement.cells for placement in plan])
    return Insight(
        candidates=[Candidate(placement, rating) for rating, placement in ranked],
        unit="rating",
        plan=plan,
        why=why,
        shapes=shapes,
        features=lead,
        work=work,
    )


def ghosts(ranked: Sequence[Placement]) -> list[Shape]:
    """Returns the best few placements. Where they overlap, a cell goes to the better one."""
    tones: dict[tuple[int, int], str] = {}
    for rank, placement in enumerate(ranked[:GHOSTS]):
        for cell in placement.cells:
            tones.setdefault(cell, "option" if rank else "best")
    return [{"kind": "cell", "at": list(cell), "tone": tone} for cell, tone in tones.items()]


def hole_marks(board: int) -> list[Shape]:
    return [{"kind": "cell", "at": list(cell), "tone": "danger"} for cell in cells_of(holes(board))]


def numbered_plan(board: int, plan: Sequence[Cells]) -> list[Shape]:
    """Returns each planned piece's outline and number, where its rows stand before the plan clears any."""
    shapes: list[Shape] = []
    gone: list[int] = []
    for number, cells in enumerate(plan, start=1):
        today = [(x, _row_today(y, gone)) for x, y in cells]
        x, y = min(today, key=lambda cell: sum(abs(cell[0] - a) + abs(cell[1] - b) for a, b in today))
        if number > 1:
            shapes += [{"kind": "path", "points": loop, "tone": "muted"} for loop in _outlines(today)]
        shapes.append({"kind": "label", "at": [x, y], "text": str(number)})
        board, cleared = clear_rows(board | mask_of(cells))
        gone = sorted(gone + [_row_today(row, gone) for row in cleared])
    return shapes


def contrast(names: Sequence[str], best: Sequence[float], runner_up: Sequence[float]) -> dict[str, float]:
    """Returns what each weighted feature adds to the best move's lead over the runner-up."""
    gaps = {name: round(ours - theirs, 3) for name, ours, theirs in zip(names, best, runner_up, strict=True)}
    largest_first = sorted(filter(gaps.get, gaps), key=lambda name: -abs(gaps[name]))
    return {re.sub(r"\bt\b", "T", name.replace("_", " ")): gaps[name] for name in largest_first}


def clear_name(board: int, placement: Placement) -> str:
    """Returns a name such as "T-spin double", or "" if the placement neither spins nor clears."""
    _, cleared = clear_rows(board | mask_of(placement.cells))
    spin = {None: "", "mini": "mini T-spin", "full": "T-spin"}[placement.spin]
    return f"{spin} {_CLEARS[len(cleared)]}".strip()


def describe(state: TetrisState, placement: Placement) -> str:
    first, last = placement.cells[0][0] + 1, placement.cells[-1][0] + 1
    columns = f"column {first}" if first == last else f"columns {first}–{last}"
    clear = clear_name(state.board, placement)
    return f"Puts the {state.piece} in {columns}" + (f" for a {clear}" if clear else "")


def reason(state: TetrisState, placement: Placement, lead: Mapping[str, float]) -> str:
    """Returns one sentence, naming the feature that did most to decide."""
    if not lead or max(lead.values()) <= 0:
        return f"{describe(state, placement)}; no other placement rates higher."
    decisive = max(lead, key=lead.__getitem__)
    return f"{describe(state, placement)}, which beats the runner-up mostly on {decisive}."


def _row_today(y: int, gone: Sequence[int]) -> int:
    for row in gone:
        y += y >= row
    return y


def _outlines(cells: Sequence[tuple[int, int]]) -> list[list[list[float]]]:
    """Returns closed paths round the cells: more than one where a row that clears first parts them."""
    edges = {
        edge for x, y in cells for edge in pairwise([(x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1), (x, y)])
    }
    onward = {start: end for start, end in sorted(edges) if (end, start) not in edges}
    loops = []
    while onward:
        loop = [next(iter(onward))]
        while loop[-1] in onward:
            loop.append(onward.pop(loop[-1]))
        loops.append([[x - 0.5, y - 0.5] for x, y in loop])
    return loops
