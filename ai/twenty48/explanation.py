"""Turns what the champion's search found into insight."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from ai.insight import Candidate, Insight, Tree
from ai.twenty48.shapes import move_arrows, points_gap, spawn_heat
from games.grid import DIRECTIONS, Cell, Direction
from games.twenty48 import SIZE, SPAWNS, Board, State, empty_cells, largest_tile, slide

_NOTABLE_RISK = 0.02
_NOTABLE_TILE = 64
_CLOSE_SHARE = 0.0002
_SPAWNS_SHOWN = 6


class MoveResult(NamedTuple):
    """The kernel's findings for one move."""

    value: float
    risk: float
    depth: int
    spawn_values: Any
    replies: Any


class _Spawn(NamedTuple):
    value: float
    """What the game is worth after it."""
    cell: Cell
    tile: int
    odds: float
    reply: Direction | None


def explain(state: State, results: Mapping[Direction, MoveResult], action: Direction, nodes: int) -> Insight:
    """Takes results that count the points still to come."""
    totals = {
        move: result._replace(
            value=state.score + result.value,
            spawn_values=state.score + slide(state.board, move)[1] + result.spawn_values,
        )
        for move, result in results.items()
    }
    insight = insight_from(state.board, totals, action, nodes, points_gap)
    return replace(insight, unit="points", why=_why(state, results, action))


def insight_from(
    board: Board,
    results: Mapping[Direction, MoveResult],
    action: Direction,
    nodes: int,
    gap: Callable[[float], str],
) -> Insight:
    """Returns all but the unit and the reason. `gap` words how far a move falls short of the best."""
    candidates = [
        Candidate(move, result.value, risk=result.risk if result.depth > 1 else None)
        for move, result in results.items()
    ]
    spawns = {move: sorted(_spawns(board, move, result)) for move, result in results.items()}
    by_cell: dict[Cell, float] = {}
    for spawn in spawns[action]:
        by_cell[spawn.cell] = by_cell.get(spawn.cell, 0) + spawn.odds * spawn.value
    return Insight(
        candidates=candidates,
        plan=[action, *_likeliest_reply(spawns[action])],
        shapes=[*(spawn_heat(by_cell) if by_cell else ()), *move_arrows(candidates, action, gap)],
        tree={
            "value": results[action].value,
            "children": [
                {
                    "action": candidate.action,
                    "value": candidate.value,
                    "children": [_branch(spawn) for spawn in spawns[candidate.action][:_SPAWNS_SHOWN]],
                }
                for candidate in sorted(candidates, key=lambda candidate: -(candidate.value or 0))
            ],
        },
        work={"depth": max(result.depth for result in results.values()), "nodes": nodes},
    )


def _spawns(board: Board, move: Direction, result: MoveResult) -> Iterator[_Spawn]:
    moved, _ = slide(board, move)
    for row, column in empty_cells(moved) if result.depth > 1 else ():
        for kind, (tile, odds) in enumerate(SPAWNS):
            place = row * SIZE + column, kind
            value = float(result.spawn_values[place])
            reply = result.replies[place]
            yield _Spawn(value, (row, column), tile, odds, DIRECTIONS[reply] if reply >= 0 else None)


def _likeliest_reply(spawns: list[_Spawn]) -> list[Direction]:
    odds = {reply: sum(spawn.odds for spawn in spawns if spawn.reply == reply) for reply in DIRECTIONS}
    return [max(odds, key=odds.__getitem__)] if any(odds.values()) else []


def _branch(spawn: _Spawn) -> Tree:
    row, column = spawn.cell
    reply = {"action": spawn.reply} if spawn.reply else {"label": "no move left"}
    return {
        "label": f"a {spawn.tile} in row {row + 1}, column {column + 1}",
        "value": spawn.value,
        "children": [{**reply, "value": spawn.value}],
    }


def _why(state: State, results: Mapping[Direction, MoveResult], action: Direction) -> str:
    others = [move for move in results if move != action]
    if not others:
        return f"{action.capitalize()} is the only move."
    rival = max(others, key=lambda move: results[move].value)
    chosen, other = results[action], results[rival]
    if other.risk - chosen.risk >= _NOTABLE_RISK:
        horizon = "at once" if other.depth == 2 else f"within {other.depth - 1} moves"
        return f"Plays safe: going {rival} would lose {horizon} {other.risk:.0%} of the time."
    lead = chosen.value - other.value
    if lead <= _CLOSE_SHARE * chosen.value:
        return f"{describe(state.board, action, rival)}; {rival} would do about as well."
    return f"{describe(state.board, action, rival)}, and expects {lead:,.0f} more points than from {rival}."


def describe(board: Board, action: Direction, rival: Direction) -> str:
    """Returns what there is to see in the chosen move."""
    moved, rival_moved = slide(board, action)[0], slide(board, rival)[0]
    before, after = sum(board, ()), sum(moved, ())
    made = max((tile for tile in after if after.count(tile) > before.count(tile)), default=0)
    if made >= _NOTABLE_TILE:
        return f"Makes {'an' if str(made)[0] == '8' else 'a'} {made}"
    if _is_cornered(moved) and not _is_cornered(rival_moved):
        return f"{'Keeps' if _is_cornered(board) else 'Puts'} the {largest_tile(moved)} in a corner"
    if freed := after.count(0) - before.count(0):
        return f"Frees {freed} cell{'s' if freed > 1 else ''}"
    return f"Moves {action} without merging"


def _is_cornered(board: Board) -> bool:
    return largest_tile(board) in (board[0][0], board[0][-1], board[-1][0], board[-1][-1])
