"""Lists a state's placements, and checks one that comes from outside."""

from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Any

from games.errors import IllegalAction, quoted
from games.tetris.board import FIELD_HEIGHT, WIDTH, straight_drops
from games.tetris.motion import SPINS, Spin
from games.tetris.pieces import Cells, Pose, poses_covering
from games.tetris.reach import Reach, Route
from games.tetris.state import Placement, TetrisState

# An agent, the check of its answer and the step all ask about the same state in turn.
_REMEMBERED = 256
_FIELDS = frozenset(Placement._fields)
_FORM = 'it should be "hold", or {"cells": four [x, y] pairs} with optional spin, soft_rows and hard_rows'


def placements(state: TetrisState) -> tuple[Placement, ...]:
    if state.rules == "research":
        return _dropped(state.board, state.piece)
    listed = (_by_route(*ending, route) for ending, route in routes(state).items())
    return tuple(sorted(listed, key=lambda placement: (placement.cells, placement.spin or "")))


def routes(state: TetrisState) -> Mapping[tuple[Cells, Spin], Route]:
    """The shortest key path to each guideline placement."""
    return _routes(state.board, state.piece, state.active)


def is_legal(state: TetrisState, placement: Placement) -> bool:
    """Whether a guideline placement, with all its fields given, can be played."""
    return _is_legal(state.board, state.piece, state.active, placement)


def checked_placement(state: TetrisState, action: object) -> Placement:
    """The placement with whatever it left out filled in. Raises IllegalAction."""
    fields = _fields_of(action)
    cells = fields.pop("cells")
    if state.rules == "research":
        if any(fields.values()):
            raise _illegal(action, "research rules have no spins and count no dropped rows")
        if Placement(cells) not in _dropped(state.board, state.piece):
            raise _illegal(action, _misfit(state, cells))
        return Placement(cells)

    if len(fields) == len(Placement._fields) - 1 and is_legal(state, whole := Placement(cells, **fields)):
        return whole
    ways = {spin: route for (at, spin), route in routes(state).items() if at == cells}
    if not ways:
        raise _illegal(action, _misfit(state, cells))
    spin = fields.get("spin", min(ways, key=lambda way: len(ways[way].keys)))
    if spin not in ways:
        raise _illegal(action, f"its spin can only be {' or '.join(way or 'null' for way in ways)}")
    shortest = _by_route(cells, spin, ways[spin])
    placement = shortest._replace(**fields)
    if not is_legal(state, placement):
        raise _illegal(
            action,
            f"no keys give soft_rows {placement.soft_rows} and hard_rows {placement.hard_rows} "
            f"(the shortest path gives {shortest.soft_rows} and {shortest.hard_rows})",
        )
    return placement


def _fields_of(action: object) -> dict[str, Any]:
    """What the action states, well-formed. This is by hand because the server does it for every move."""
    given = action._asdict() if isinstance(action, Placement) else action
    if not isinstance(given, dict) or not given.keys() <= _FIELDS:
        raise _illegal(action, _FORM)
    match given.get("cells"):
        case [[x0, y0], [x1, y1], [x2, y2], [x3, y3]]:
            xs, ys = (x0, x1, x2, x3), (y0, y1, y2, y3)
        case _:
            raise _illegal(action, _FORM)
    if set(map(type, xs + ys)) != {int} or min(xs + ys) < 0 or max(xs) >= WIDTH or max(ys) >= FIELD_HEIGHT:
        raise _illegal(action, f"x is an int from 0 to {WIDTH - 1}, and y from 0 to {FIELD_HEIGHT - 1}")
    fields: dict[str, Any] = {"cells": tuple(sorted(zip(xs, ys, strict=True)))}
    if "spin" in given:
        if given["spin"] not in SPINS:
            raise _illegal(action, 'spin should be null, "mini" or "full"')
        fields["spin"] = given["spin"]
    for name in ("soft_rows", "hard_rows"):
        if given.get(name) is not None:
            if type(given[name]) is not int or given[name] < 0:
                raise _illegal(action, f"{name} should be a whole number of rows")
            fields[name] = given[name]
    return fields


def _misfit(state: TetrisState, cells: Cells) -> str:
    if not poses_covering(state.piece, cells):
        return f"those cells do not form the piece in play, {state.piece}"
    return f"the {state.piece} cannot come to rest on those cells"


def _illegal(action: object, reason: str) -> IllegalAction:
    return IllegalAction(f"action {quoted(action)} is not legal: {reason}")


def _by_route(cells: Cells, spin: Spin, route: Route) -> Placement:
    return Placement(cells, spin, route.keys.count("down"), route.hard_rows)


_plain = cache(Placement)


@lru_cache(_REMEMBERED)
def _dropped(board: int, piece: str) -> tuple[Placement, ...]:
    return tuple(map(_plain, straight_drops(board, piece)))


@lru_cache(_REMEMBERED)
def _routes(board: int, piece: str, start: Pose) -> Mapping[tuple[Cells, Spin], Route]:
    return Reach(board, piece, start).routes()


@lru_cache(_REMEMBERED)
def _is_legal(board: int, piece: str, start: Pose, placement: Placement) -> bool:
    cells, spin, soft_rows, hard_rows = placement
    if Reach(board, piece, start).allows(cells, spin, soft_rows or 0, hard_rows or 0):
        return True
    # A kick can hand back height, so the shortest path may hold more soft rows than were lost.
    route = _routes(board, piece, start).get((cells, spin))
    return route is not None and placement == _by_route(cells, spin, route)
