"""The course's `game`: agents, directions and grids."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

from ai.pacman.berkeley.util import Point, manhattanDistance, nearestPoint, raiseNotDefined


class Agent:
    def __init__(self, index: int = 0) -> None:
        self.index = index

    def getAction(self, state: object) -> str:
        raiseNotDefined()


class Directions:
    NORTH, SOUTH, EAST, WEST, STOP = "North", "South", "East", "West", "Stop"
    LEFT = {NORTH: WEST, WEST: SOUTH, SOUTH: EAST, EAST: NORTH, STOP: STOP}
    RIGHT = {NORTH: EAST, EAST: SOUTH, SOUTH: WEST, WEST: NORTH, STOP: STOP}
    REVERSE = {NORTH: SOUTH, SOUTH: NORTH, EAST: WEST, WEST: EAST, STOP: STOP}


class Grid:
    """Cells that are read and written as `grid[x][y]`."""

    def __init__(self, width: int, height: int, initialValue: bool = False) -> None:
        self.width, self.height = width, height
        self.data = [[initialValue] * height for _ in range(width)]

    def __getitem__(self, x: int) -> list[bool]:
        return self.data[x]

    def __setitem__(self, x: int, column: list[bool]) -> None:
        self.data[x] = column

    def __iter__(self) -> Iterator[list[bool]]:
        return iter(self.data)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Grid) and self.data == other.data

    def __hash__(self) -> int:
        return hash(tuple(map(tuple, self.data)))

    def __str__(self) -> str:
        rows = ["".join(str(cell)[0] for cell in row) for row in zip(*self.data, strict=True)]
        return "\n".join(reversed(rows))

    def shallowCopy(self) -> "Grid":
        twin = object.__new__(Grid)
        twin.width, twin.height, twin.data = self.width, self.height, self.data
        return twin

    def copy(self) -> "Grid":
        twin = self.shallowCopy()
        twin.data = list(map(list.copy, self.data))
        return twin

    deepCopy = copy

    def count(self, item: bool = True) -> int:
        return sum(column.count(item) for column in self.data)

    def asList(self, key: bool = True) -> list[tuple[int, int]]:
        return [
            (x, y)
            for x, column in enumerate(self.data)
            if key in column
            for y, cell in enumerate(column)
            if cell == key
        ]


@dataclass(unsafe_hash=True)
class Configuration:
    """A place and a heading."""

    pos: Point
    direction: str

    def getPosition(self) -> Point:
        return self.pos

    def getDirection(self) -> str:
        return self.direction

    def isInteger(self) -> bool:
        return self.pos == nearestPoint(self.pos)

    def generateSuccessor(self, vector: Point) -> "Configuration":
        direction = Actions.vectorToDirection(vector) if any(vector) else self.direction
        return Configuration((self.pos[0] + vector[0], self.pos[1] + vector[1]), direction)


@dataclass(unsafe_hash=True)
class AgentState:
    """Pac-Man or a ghost."""

    start: Configuration
    isPacman: bool
    configuration: Configuration
    scaredTimer: int = 0

    def getPosition(self) -> Point:
        return self.configuration.pos

    def getDirection(self) -> str:
        return self.configuration.direction

    def copy(self) -> Self:
        return replace(self)


class Actions:
    # In the course's order, on which an agent's choice among equal moves depends.
    _directions = {"West": (-1, 0), "Stop": (0, 0), "East": (1, 0), "North": (0, 1), "South": (0, -1)}
    _directionsAsList = list(_directions.items())
    TOLERANCE = 0.001

    @staticmethod
    def reverseDirection(action: str) -> str:
        return Directions.REVERSE.get(action, action)

    @staticmethod
    def vectorToDirection(vector: Point) -> str:
        dx, dy = vector
        if dy:
            return Directions.NORTH if dy > 0 else Directions.SOUTH
        return Directions.EAST if dx > 0 else Directions.WEST if dx else Directions.STOP

    @staticmethod
    def directionToVector(direction: str, speed: float = 1.0) -> Point:
        dx, dy = Actions._directions[direction]
        return dx * speed, dy * speed

    @staticmethod
    def getSuccessor(position: Point, action: str) -> Point:
        dx, dy = Actions.directionToVector(action)
        return position[0] + dx, position[1] + dy

    @staticmethod
    def getPossibleActions(config: Configuration, walls: Grid) -> list[str]:
        if manhattanDistance(config.pos, nearestPoint(config.pos)) > Actions.TOLERANCE:
            return [config.direction]
        return list(open_ways(config.pos, walls))

    @staticmethod
    def getLegalNeighbors(position: Point, walls: Grid) -> list[tuple[int, int]]:
        """Returns the open cells next to this one, and this one."""
        return list(open_ways(position, walls).values())


def open_ways(position: Point, walls: Grid) -> dict[str, tuple[int, int]]:
    x, y = nearestPoint(position)
    return {
        action: (x + dx, y + dy)
        for action, (dx, dy) in Actions._directionsAsList
        if 0 <= x + dx < walls.width and 0 <= y + dy < walls.height and not walls.data[x + dx][y + dy]
    }
