"""Cells and directions on a grid whose row 0 is on top."""

from typing import Literal

Cell = tuple[int, int]
Direction = Literal["up", "down", "left", "right"]

DIRECTIONS: tuple[Direction, ...] = ("up", "down", "left", "right")
OFFSETS: dict[Direction, Cell] = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}
OPPOSITE: dict[Direction, Direction] = {"up": "down", "down": "up", "left": "right", "right": "left"}


def neighbour(cell: Cell, direction: Direction) -> Cell:
    rows, columns = OFFSETS[direction]
    return cell[0] + rows, cell[1] + columns


def manhattan(one: Cell, other: Cell) -> int:
    return abs(one[0] - other[0]) + abs(one[1] - other[1])
