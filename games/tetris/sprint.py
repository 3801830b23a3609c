"""What a sprint counts: its time, its keys, and finesse, the placing of a piece with the fewest of them."""

from functools import cache

from games.rules import Stamp
from games.tetris.board import straight_drops
from games.tetris.motion import Motion
from games.tetris.pieces import HALF_TURN, TURNS, Cells, Pose, cells_at, moved, spawn_pose
from games.tetris.state import Action, Placement, Sprint, TetrisState

LINES_PER_SPLIT = 10
_STEERING_KEYS = ("left", "right", *TURNS, HALF_TURN)
_OPEN_HEIGHT = 10
"""Far enough from the floor that no turn is kicked by it."""


def with_stamp(state: TetrisState, action: Action, stamp: Stamp) -> Sprint | None:
    if not (sprint := state.sprint):
        return None
    faults = 0
    # A tuck or a spin takes the keys that it takes.
    if isinstance(action, Placement) and action.cells in straight_drops(state.board, state.piece):
        pressed = sum(stamp.keys.get(key, 0) for key in _STEERING_KEYS)
        faults = max(0, pressed - fewest_presses(state.piece)[_on_floor(action.cells)])
    return sprint._replace(
        ticks=sprint.ticks + (stamp.ticks or 0),
        keys=sprint.keys + sum(stamp.keys.values()),
        faults=sprint.faults + faults,
    )


def after_lock(state: TetrisState, rows: int) -> Sprint | None:
    if not (sprint := state.sprint):
        return None
    has_split = (state.lines + rows) // LINES_PER_SPLIT > state.lines // LINES_PER_SPLIT
    splits = (*sprint.splits, sprint.ticks) if has_split else sprint.splits
    return sprint._replace(pieces=sprint.pieces + 1, splits=splits)


@cache
def fewest_presses(piece: str) -> dict[Cells, int]:
    """Returns the presses that each drop needs in an empty well. A key held to the wall is one press."""
    motion, start = Motion(0, piece), spawn_pose(piece, _OPEN_HEIGHT)
    presses, poses = {start: 0}, [start]
    for pose in poses:
        for after in _after_one_press(motion, pose):
            if after not in presses:
                presses[after] = presses[pose] + 1
                poses.append(after)
    return {_on_floor(cells_at(piece, pose)): presses[pose] for pose in reversed(poses)}


def _after_one_press(motion: Motion, pose: Pose) -> list[Pose]:
    poses = [result[0] for key in ("left", "right", *TURNS) if (result := motion.press(pose, key))]
    for side in ("left", "right"):
        at_wall = pose
        while result := motion.press(at_wall, side):
            at_wall = result[0]
        poses.append(at_wall)
    return poses


def _on_floor(cells: Cells) -> Cells:
    return moved(cells, 0, -min(y for _, y in cells))
