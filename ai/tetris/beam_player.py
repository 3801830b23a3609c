"""Plays the first step of a beam search's best line and explains it, in Tetris and in Tetris versus."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar, Generic

from ai.agent import Decision, Turn
from ai.insight import Candidate, Insight, Shape
from ai.tetris import explain
from ai.tetris.beam_result import BeamResult, Plan
from ai.tetris.kernels.moves import pose_of
from ai.tetris.kernels.stack import stack_of
from ai.tetris.kernels.surface import NO_SLOT, POINTING_DOWN, find_t_slot
from games.rules import S
from games.tetris import GAME
from games.tetris.board import clear_rows, mask_of
from games.tetris.pieces import cells_at
from games.tetris.rules import can_hold
from games.tetris.scoring import is_difficult
from games.tetris.state import HOLD, Action, Placement, TetrisState


class BeamPlayer(ABC, Generic[S]):
    unit: ClassVar[str]
    planner: BeamResult

    def __init__(self) -> None:
        self._after_hold: list[tuple[TetrisState, Sequence[int]]] = []
        """The wells and garbage for which the search that chose to hold has chosen the next move too."""
        find_t_slot(stack_of())  # Compiles it before the first move.

    def decide(self, turn: Turn[S, Action]) -> Decision:
        planner, (well, garbage) = self.planner, self.well_and_garbage(turn.state)
        has_held = (well, garbage) in self._after_hold
        self._after_hold = []
        if not has_held:
            self.search(turn.state)
        holds = planner.begins_with_hold and not has_held
        if holds:
            self._after_hold = [(held, garbage) for _, held in GAME.rules.successors(well, HOLD)]
        listed = {action[:2]: action for action in turn.actions if isinstance(action, Placement)}
        action: Action = HOLD if holds else listed[planner.line[0][1][:2]]
        if not turn.explain:
            return Decision(action)

        values: dict[Action, float] = {
            listed[placement[:2]]: value for placement, value in planner.first_moves(has_held).items()
        }
        if can_hold(well):
            unsearched = self.value_of_unsearched_hold(well, list(values.values()))
            values[HOLD] = max(planner.first_moves(held=True).values(), default=unsearched)
        ranked = sorted(values, key=lambda each: (each != action, -values[each]))
        return Decision(action, self._insight(well, [Candidate(each, values[each]) for each in ranked]))

    @abstractmethod
    def well_and_garbage(self, state: S) -> tuple[TetrisState, Sequence[int]]:
        """Returns the mover's well, and the attacks that wait for it."""

    @abstractmethod
    def search(self, state: S) -> None: ...

    @abstractmethod
    def value_of_unsearched_hold(self, well: TetrisState, placement_values: Sequence[float]) -> float: ...

    @abstractmethod
    def features(self, well: TetrisState, ranked: Sequence[Placement]) -> dict[str, float]:
        """Returns the bars that explain the choice among these first placements, the chosen one first."""

    def why(self, well: TetrisState, holds: bool) -> str:
        return _describe_plan(well, self.planner.line, holds)

    def _insight(self, well: TetrisState, candidates: list[Candidate]) -> Insight:
        planner, line = self.planner, self.planner.line
        rivals = planner.first_moves(planner.begins_with_hold)
        ranked = sorted(rivals, key=lambda placement: (placement != line[0][1], -rivals[placement]))
        plan = _as_actions(well, line, candidates[0].action)
        numbers = explain.numbered_plan(well.board, [placement.cells for _, placement in line])
        return Insight(
            candidates=candidates,
            unit=self.unit,
            plan=plan,
            why=self.why(well, plan[0] == HOLD),
            shapes=[*_stack_marks(well.board), *explain.ghosts(ranked), *numbers],
            features=self.features(well, ranked),
            work=planner.work(),
        )


def _as_actions(state: TetrisState, line: Plan, chosen: Action) -> list[Action]:
    actions: list[Action] = []
    held, waiting = state.hold or "", state.piece + state.queue
    for piece, placement in line:
        if piece != waiting[0] or (chosen == HOLD and not actions):
            actions.append(HOLD)
            held, waiting = waiting[0], held + waiting[1:]
        actions.append(placement)
        waiting = waiting[1:]
    return [chosen, *actions[1:]]


def _describe_plan(state: TetrisState, line: Plan, holds: bool) -> str:
    piece, first = line[0]
    placing = explain.describe(state._replace(piece=piece), first)
    if holds:
        placing = f"Holds the {state.piece} and {placing[0].lower()}{placing[1:]}"
    board = state.board
    for number, (_, placement) in enumerate(line, start=1):
        after, cleared = clear_rows(board | mask_of(placement.cells))
        if is_difficult(len(cleared), placement.spin):
            if number == 1:
                return f"{placing}{', back to back' if state.back_to_back else ''}."
            return (
                f"{placing}, building towards a {explain.clear_name(board, placement)} with piece {number}."
            )
        board = after
    return f"{placing}, which leads to the best stack that it can see."


def _stack_marks(board: int) -> list[Shape]:
    """Returns a T-slot, and the holes apart from it."""
    column, level = find_t_slot(stack_of(board))
    slot = () if column == NO_SLOT else cells_at("T", pose_of(POINTING_DOWN, column, level))
    marks: list[Shape] = [{"kind": "cell", "at": list(cell), "tone": "good"} for cell in slot]
    return marks + [hole for hole in explain.hole_marks(board) if tuple(hole["at"]) not in slot]
