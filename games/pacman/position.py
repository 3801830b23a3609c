"""A state as JSON values, and back."""

from functools import lru_cache
from math import ceil, floor
from operator import attrgetter
from typing import Annotated, Any

from pydantic import Field, StrictBool, StrictInt

from games.errors import InputError, Model, validated
from games.grid import OFFSETS, Direction
from games.pacman import arcade
from games.pacman.layouts import MAX_SIDE, Layout, check_layout, is_walled_in
from games.pacman.levels import level_of
from games.pacman.maze import Maze
from games.pacman.state import CELL_CENTRE, MAX_GHOSTS, USUAL_GHOSTS, Ghost, GhostPolicy, RuleSet, State
from games.rules import MAX_COUNT, Count, Position, PositionModel

MAX_LEVELS = 256

_ARCADE_FIELDS = ("lives", "level", "levels", "clock", "ghosts_eaten", "fruit", "full_maze")
_arcade_values = attrgetter(*_ARCADE_FIELDS)
_CLASSROOM_GHOST_FIELDS = ("at", "heading", "scared")

_Rows = Annotated[
    tuple[Annotated[str, Field(min_length=1, max_length=MAX_SIDE)], ...],
    Field(min_length=1, max_length=MAX_SIDE),
]
_Coordinate = Annotated[float, Field(strict=True, ge=0, lt=MAX_SIDE, multiple_of=0.5)]
_Small = Annotated[int, Field(strict=True, ge=0, le=1000)]
_LevelNumber = Annotated[int, Field(strict=True, ge=1, le=MAX_LEVELS)]


class GhostModel(Model):
    at: tuple[_Coordinate, _Coordinate]
    heading: Direction | None = None
    scared: _Small = 0
    progress: Annotated[int, Field(strict=True, ge=0, lt=arcade.STEP)] = CELL_CENTRE
    reversing: StrictBool = False
    eyes: StrictBool = False
    waiting: _Small = 0


class PacmanPosition(PositionModel):
    rules: RuleSet = "classroom"
    maze: _Rows
    ghost_policy: GhostPolicy = "random"
    pacman: tuple[StrictInt, StrictInt] | None = None
    heading: Direction | None = None
    ghosts: Annotated[list[GhostModel], Field(max_length=MAX_GHOSTS)] | None = None
    score: Annotated[int, Field(strict=True, ge=-MAX_COUNT, le=MAX_COUNT)] = 0
    caught: StrictBool = False
    lives: Count = arcade.LIVES
    level: _LevelNumber = 1
    levels: _LevelNumber = arcade.LEVELS
    clock: Count = 0
    ghosts_eaten: Count = 0
    fruit: _Small = 0
    full_maze: _Rows | None = None


def opening(layout: Layout, rules: RuleSet, policy: GhostPolicy, ghost_count: int, levels: int) -> State:
    maze, pellets, capsules = layout
    ghosts = arcade.line_up(maze, level_of(1).waits if rules == "arcade" else (), ghost_count)
    state = State(rules, maze, policy, pellets, capsules, maze.start, None, ghosts)
    return state._replace(lives=arcade.LIVES, levels=levels, refill=layout) if rules == "arcade" else state


def write_position(state: State) -> Position:
    ghost_fields = Ghost._fields if state.rules == "arcade" else _CLASSROOM_GHOST_FIELDS
    position: Position = {
        "rules": state.rules,
        "maze": list(state.maze),
        "ghost_policy": state.ghost_policy,
        "pacman": list(state.pacman),
        "heading": state.heading,
        "ghosts": [dict(zip(ghost_fields, ghost, strict=False), at=list(ghost.at)) for ghost in state.ghosts],
        "score": state.score,
        "caught": state.caught,
        "moves": state.moves,
        "idle_moves": state.idle_moves,
        "draws": state.draws,
    }
    if state.rules == "arcade":
        position.update(zip(_ARCADE_FIELDS, _arcade_values(state), strict=True))
        position["full_maze"] = list(position["full_maze"])
    return position


def read_position(position: object) -> State:
    given = validated(PacmanPosition, position, "position")
    is_arcade = given.rules == "arcade"
    layout = _read_maze(given.maze, is_arcade, "maze")
    state = opening(layout, given.rules, given.ghost_policy, USUAL_GHOSTS, given.levels)
    if given.pacman and given.pacman not in layout.maze.floor:
        raise InputError(f"position.pacman: {list(given.pacman)} is not a cell that Pac-Man can reach")
    common = given.model_dump(include={"heading", "score", "caught", "moves", "idle_moves", "draws"})
    state = state._replace(pacman=given.pacman or state.pacman, **common)
    if is_arcade:
        state = _with_arcade_fields(state, given, layout)
    else:
        _refuse_arcade_fields(given, set(_ARCADE_FIELDS), "position")
    if state.caught and state.cleared:
        raise InputError("position.caught: Pac-Man cannot be caught in a maze that he has cleared")
    if given.ghosts is None:
        return state
    if len(given.ghosts) > len(layout.maze.homes):
        counts = f"{len(given.ghosts)} ghosts, but the maze has start marks for {len(layout.maze.homes)}"
        raise InputError(f"position.ghosts: {counts}")
    ghosts = (
        _read_ghost(ghost, layout.maze, is_arcade, f"position.ghosts[{index}]")
        for index, ghost in enumerate(given.ghosts)
    )
    return state._replace(ghosts=tuple(ghosts))


@lru_cache(maxsize=16)
def _read_maze(rows: tuple[str, ...], is_arcade: bool, field: str) -> Layout:
    return check_layout(rows, is_arcade, lambda cell: f"position.{field} at row {cell[0]}, column {cell[1]}")


def _with_arcade_fields(state: State, given: PacmanPosition, layout: Layout) -> State:
    refill = _read_maze(given.full_maze, True, "full_maze") if given.full_maze else layout
    if refill.maze != layout.maze or layout.pellets & ~refill.pellets or layout.capsules & ~refill.capsules:
        raise InputError("position.full_maze: should be the same maze as position.maze, before any is eaten")
    if given.level > given.levels:
        raise InputError(f"position.level: should be at most levels, which is {given.levels}")
    counters = given.model_dump(include={"lives", "level", "clock", "ghosts_eaten", "fruit"})
    ghosts = arcade.line_up(layout.maze, level_of(given.level).waits, len(state.ghosts))
    return state._replace(ghosts=ghosts, refill=refill, **counters)


def _read_ghost(given: GhostModel, maze: Maze, is_arcade: bool, where: str) -> Ghost:
    at: Any = tuple(part if part % 1 else int(part) for part in given.at)
    ghost = Ghost(**given.model_dump() | {"at": at})
    ends = {(floor(at[0]), floor(at[1])), (ceil(at[0]), ceil(at[1]))}
    if any(is_walled_in(maze, end, is_arcade) for end in ends):
        raise InputError(f"{where}.at: {list(at)} is in a wall, or walled in")
    if len(ends) > 1:
        crosses = ghost.heading and tuple(map(abs, OFFSETS[ghost.heading])) == (at[0] % 1 * 2, at[1] % 1 * 2)
        if is_arcade or not ghost.scared or not crosses:
            allowed = "a scared classroom ghost that heads from one to the other"
            raise InputError(f"{where}.at: only {allowed} can be between two cells")
    if not is_arcade:
        _refuse_arcade_fields(given, set(Ghost._fields) - set(_CLASSROOM_GHOST_FIELDS), where)
    if ghost.waiting and (ghost.eyes or at not in maze.way_out):
        raise InputError(f"{where}.waiting: only a whole ghost in the house can wait")
    if ghost.eyes and ghost.scared:
        raise InputError(f"{where}.scared: a ghost that has been eaten is no longer scared")
    return ghost


def _refuse_arcade_fields(given: Model, names: set[str], where: str) -> None:
    if strays := given.model_fields_set & names:
        raise InputError(f"{where}.{min(strays)}: belongs to rules=arcade")
