"""Tetris, a piece at a time: an action is a whole placement, or a hold."""

from collections.abc import Mapping, Sequence
from typing import Any

from games.chance import Random, pick_index
from games.errors import IllegalAction, quoted, validated
from games.rules import Effects, Outcome, Position, Rules, Scalar, Stamp
from games.tetris.board import ROW, clear_rows, mask_of, paint
from games.tetris.pieces import PIECES
from games.tetris.placements import checked_placement, placements
from games.tetris.position import Settings, read_position, write_position
from games.tetris.scoring import (
    HARD_ROW_POINTS,
    SOFT_ROW_POINTS,
    TETRIS,
    is_difficult,
    lock_points,
)
from games.tetris.sprint import after_lock, with_stamp
from games.tetris.state import HOLD, MAX_SCORE, Action, Placement, Sprint, TetrisState, entry_pose, overlaps


class Tetris(Rules[TetrisState, Action]):
    name = "tetris"
    settings_model = Settings

    def start(self, rng: Random, **settings: object) -> TetrisState:
        chosen = validated(Settings, settings, "settings")
        state = TetrisState(chosen.rules, chosen.height, chosen.goal or 0, (), 0, piece="", queue="")
        if chosen.mode == "sprint":
            state = state._replace(mode="sprint", sprint=Sprint())
        for _ in range(chosen.previews or 0):
            dealt = draw(state, rng)
            state = state._replace(queue=state.queue + dealt, **_taken_from_bag(state, dealt))
        return deal(state, draw(state, rng))

    def actions(self, state: TetrisState) -> Sequence[Action]:
        if self.outcome(state):
            return ()
        return (*placements(state), HOLD) if can_hold(state) else placements(state)

    def step(self, state: TetrisState, action: Action, rng: Random) -> TetrisState:
        played, needs_piece = before_deal(state, self.legal_action(state, action))
        return deal(played, draw(played, rng)) if needs_piece else played

    def successors(self, state: TetrisState, action: Action) -> Sequence[tuple[float, TetrisState]]:
        played, needs_piece = before_deal(state, self.legal_action(state, action))
        if not needs_piece:
            return [(1.0, played)]
        undealt = played.bag or PIECES
        return [(1 / len(undealt), deal(played, piece)) for piece in undealt]

    def possible_results(self, state: TetrisState, action: Action) -> Sequence[TetrisState]:
        """Another game's bags may begin elsewhere, so a piece that this bag lacks opens a new one."""
        played, needs_piece = before_deal(state, self.legal_action(state, action))
        if not needs_piece:
            return [played]
        return [deal(played if piece in played.bag else played._replace(bag=""), piece) for piece in PIECES]

    def outcome(self, state: TetrisState) -> Outcome | None:
        if state.goal and state.lines >= state.goal:
            return "win"
        if state.rules == "research":
            return "loss" if len(state.rows) > state.height else None
        return "loss" if state.locked_out or overlaps(state.board, state.piece, state.active) else None

    def position(self, state: TetrisState) -> Position:
        return write_position(state)

    def parse(self, position: object) -> TetrisState:
        return read_position(position)

    def stats(self, state: TetrisState) -> dict[str, int]:
        return {"lines": state.lines, "tetrises": state.tetrises}

    def settings(self, state: TetrisState) -> dict[str, Scalar]:
        settings = {name: getattr(state, name) for name in Settings.model_fields}
        if not state.sprint:
            del settings["mode"]
        # A position may come with an empty queue, but a new guideline game may not.
        return settings | {"previews": 1} if state.rules == "guideline" and not state.queue else settings

    def clock(self, state: TetrisState) -> int | None:
        return state.sprint.ticks if state.sprint else None

    def stamped(self, state: TetrisState, action: Action, stamp: Stamp) -> TetrisState:
        return state._replace(sprint=with_stamp(state, action, stamp))

    def is_ranked_by_time(self, settings: Mapping[str, Scalar]) -> bool:
        return settings.get("mode") == "sprint"

    def effects(self, before: TetrisState, action: Action, after: TetrisState) -> Effects:
        if not isinstance(action, Placement):
            return {"held": before.piece}
        rows = after.lines - before.lines
        return {
            "piece": before.piece,
            "cleared": clear_rows(before.board | mask_of(action.cells))[1] if rows else [],
            "points": after.score - before.score,
            "back_to_back": before.back_to_back and is_difficult(rows, action.spin),
            "combo": before.combo if rows else 0,
            "perfect": not after.board,
            "level_up": before.rules == "guideline" and after.level > before.level,
        }

    def action_to_json(self, action: Action) -> Any:
        if not isinstance(action, Placement):
            return action
        fields = action._asdict() | {"cells": [list(cell) for cell in action.cells]}
        if action.hard_rows is None:
            return {name: value for name, value in fields.items() if value is not None}
        return fields

    def legal_action(self, state: TetrisState, action: object) -> Action:
        if self.outcome(state):
            raise self.refusal(state, action)
        if not isinstance(action, str) or action != HOLD:
            return checked_placement(state, action)
        if not can_hold(state):
            reason = "a piece must lock between holds" if state.hold_used else "research rules have no hold"
            raise IllegalAction(f"action {quoted(action)} is not legal: {reason}")
        return HOLD

    def listed_action(self, state: TetrisState, action: Action) -> Action:
        if not isinstance(action, Placement):
            return action
        return next(listed for listed in placements(state) if listed[:2] == action[:2])


def can_hold(state: TetrisState) -> bool:
    return state.rules == "guideline" and not state.hold_used


def before_deal(state: TetrisState, action: Action) -> tuple[TetrisState, bool]:
    """What a legal action does before chance, and whether a piece must then be dealt."""
    if isinstance(action, Placement):
        return _lock(state, action), True
    held = state._replace(
        hold=state.piece, hold_used=True, moves=state.moves + 1, idle_moves=state.idle_moves + 1
    )
    if state.hold is None:
        return held, True
    active = entry_pose(state.rules, state.board, state.hold, state.height)
    return held._replace(piece=state.hold, active=active), False


def _lock(state: TetrisState, placement: Placement) -> TetrisState:
    board = state.board | mask_of(placement.cells)
    overflows = state.rules == "research" and board >> state.height * ROW
    board, cleared = (board, []) if overflows else clear_rows(board)
    rows = len(cleared)
    changes: dict[str, Any] = {"score": state.score + rows}
    if state.rules == "guideline":
        changes = _guideline_changes(state, placement, rows, perfect=not board)
    changes["score"] = min(changes["score"], MAX_SCORE)
    return state._replace(
        board=board,
        rows=paint(state.rows, placement.cells, state.piece, cleared),
        lines=state.lines + rows,
        tetrises=state.tetrises + (rows == TETRIS),
        moves=state.moves + 1,
        idle_moves=0 if rows else state.idle_moves + 1,
        sprint=after_lock(state, rows),
        **changes,
    )


def _guideline_changes(state: TetrisState, placement: Placement, rows: int, perfect: bool) -> dict[str, Any]:
    points = lock_points(rows, placement.spin, state.back_to_back, state.combo, perfect)
    drops = SOFT_ROW_POINTS * (placement.soft_rows or 0) + HARD_ROW_POINTS * (placement.hard_rows or 0)
    return {
        "score": state.score + points * state.level + drops,
        "combo": state.combo + 1 if rows else 0,
        "back_to_back": is_difficult(rows, placement.spin) if rows else state.back_to_back,
        "hold_used": False,
        "locked_out": all(y >= state.height for _, y in placement.cells),
    }


def draw(state: TetrisState, rng: Random) -> str:
    undealt = state.bag or PIECES
    return undealt[pick_index(rng, len(undealt))]


def _taken_from_bag(state: TetrisState, dealt: str) -> dict[str, Any]:
    bag = (state.bag or PIECES).replace(dealt, "") if state.rules == "guideline" else ""
    return {"bag": bag, "draws": state.draws + 1}


def deal(state: TetrisState, dealt: str) -> TetrisState:
    """Adds a piece to the back of the queue, and brings the one at the front into play."""
    waiting = state.queue + dealt
    active = entry_pose(state.rules, state.board, waiting[0], state.height)
    return state._replace(piece=waiting[0], queue=waiting[1:], active=active, **_taken_from_bag(state, dealt))
