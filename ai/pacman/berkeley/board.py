"""A maze in the course's coordinates, with tables of the moves that the classroom rules allow in it.

The course has no tunnels and no doors. An arcade maze is therefore shown inside an extra ring of wall, if it
has tunnels, and with its doors shut.
"""

from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Any

from ai.pacman.berkeley.game import Directions, Grid, open_ways
from games.grid import Direction
from games.pacman import classroom
from games.pacman.maze import DOOR, WALL, Maze, find, maze_of
from games.pacman.state import Action, Ghost

XY = tuple[Any, Any]
"""Whole numbers, except for a scared ghost halfway between two cells."""
GhostPose = tuple[XY, str, int]
"""A ghost's place, heading and moves of fright left."""

ACTIONS: dict[str, Action] = {"West": "left", "Stop": "stop", "East": "right", "North": "up", "South": "down"}
HEADINGS: dict[str, Direction | None] = {
    name: None if way == "stop" else way for name, way in ACTIONS.items()
}
NAMES = {heading: name for name, heading in HEADINGS.items()}


class Board:
    def __init__(self, maze: Maze) -> None:
        self._real, self._margin = maze, int(bool(maze.tunnels))
        side, rows = WALL * self._margin, [row.replace(DOOR, WALL) for row in maze.rows]
        edge = [WALL * (maze.width + 2)] * self._margin
        self._walled = maze_of((*edge, *(side + row + side for row in rows), *edge))
        self.walls = Grid(self._walled.width, self._walled.height)
        for row, column in find(self._walled.rows, WALL):
            self.walls[column][self.walls.height - 1 - row] = True
        self.start = self.xy(maze.start)
        self.homes: list[GhostPose] = [(self.xy(den), Directions.STOP, 0) for den in maze.dens]
        self.pacman_moves = {cell: open_ways(cell, self.walls) for cell in self.walls.asList(False)}
        self.ghost_moves = cache(self._find_ghost_moves)

    def __reduce__(self) -> tuple[object, ...]:
        return board_of, (self._real,)

    def xy(self, place: tuple[Any, Any]) -> XY:
        """Returns the course's coordinates of a (row, column) in the real maze."""
        return place[1] + self._margin, self._real.height - 1 - place[0] + self._margin

    def grid_of(self, cells: Iterable[tuple[int, int]]) -> Grid:
        grid = Grid(self.walls.width, self.walls.height)
        for x, y in map(self.xy, cells):
            grid[x][y] = True
        return grid

    def pose_of(self, index: int, ghost: Ghost) -> GhostPose:
        """Returns an eaten ghost as already home, and one in a doorway as already through it."""
        if ghost.eyes:
            return self.homes[index]
        maze, at = self._real, ghost.at
        while at not in maze.exits and at in maze.way_out:
            at = maze.passages[at][maze.way_out[at]]
        return self.xy(at), NAMES[ghost.heading], ghost.scared

    def _find_ghost_moves(self, pose: GhostPose) -> dict[str, GhostPose]:
        """Returns what each legal action makes of a ghost, before it meets Pac-Man."""
        (x, y), heading, timer = pose
        maze, top = self._walled, self._walled.height - 1
        ghost = Ghost((top - y, x), HEADINGS[heading], timer)
        if maze.exits.get(ghost.at) == {}:  # It is shut in a house of one cell.
            return {Directions.STOP: pose}
        after = {
            NAMES[way]: classroom.creep(ghost, way) if timer else Ghost(maze.exits[ghost.at][way])
            for way in classroom.ways_of(maze, ghost)
        }
        return {
            name: ((after[name].at[1], top - after[name].at[0]), name, after[name].scared)
            for name in ACTIONS
            if name in after
        }


@lru_cache(maxsize=8)
def board_of(maze: Maze) -> Board:
    return Board(maze)
