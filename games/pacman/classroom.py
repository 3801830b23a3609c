"""The rules of UC Berkeley's CS188 Pac-Man (John DeNero and Dan Klein), move for move."""

from collections.abc import Sequence
from math import ceil, floor
from typing import cast

from games.grid import OFFSETS, Cell, Direction, manhattan
from games.pacman.maze import Maze
from games.pacman.state import GHOST_POINTS, PELLET_POINTS, Action, Choose, Ghost, State

WIN_POINTS = 500
DEATH_POINTS = 500
SCARED_MOVES = 40
CONTACT = 0.7
"""Close enough to touch: the same cell, or half a cell apart."""
PURPOSE = 0.8
"""How often a directional ghost takes one of its best ways; otherwise it takes any."""


def play_round(state: State, action: Action, choose: Choose) -> State:
    """Pac-Man's move and then each ghost's, stopping as soon as the game is won or lost."""
    _, maze, policy, pellets, capsules, pacman, heading, before, score, _, moves, idle, draws = state[:13]
    ghosts = list(before)
    if action != "stop":
        pacman, heading = maze.exits[pacman][action], action
    here = maze.bit(pacman)
    score, idle = score - 1, idle + 1
    if pellets & here:
        pellets ^= here
        score, idle = score + PELLET_POINTS + (0 if pellets else WIN_POINTS), 0
    elif capsules & here:
        capsules ^= here
        ghosts, idle = [Ghost(ghost.at, ghost.heading, SCARED_MOVES) for ghost in ghosts], 0

    caught = False
    for index, ghost in enumerate(ghosts):
        if manhattan(ghost.at, pacman) <= CONTACT:
            if ghost.scared:
                score, ghosts[index] = score + GHOST_POINTS, Ghost(maze.homes[index])
            elif pellets:
                score, caught = score - DEATH_POINTS, True

    for index, ghost in enumerate(ghosts):
        if caught or not pellets:
            break
        ways = ways_of(maze, ghost)
        way = ways[0]
        if len(ways) > 1:
            odds = _directional_odds(ghost, ways, pacman) if policy == "directional" else None
            way, draws = choose(index, ways, odds), draws + 1
        ghosts[index] = ghost = creep(ghost, way) if ghost.scared else Ghost(maze.exits[ghost.at][way], way)
        if manhattan(ghost.at, pacman) <= CONTACT:
            if ghost.scared:
                score, ghosts[index] = score + GHOST_POINTS, Ghost(maze.homes[index])
            else:
                score, caught = score - DEATH_POINTS, True

    return State(
        "classroom", maze, policy, pellets, capsules, pacman, heading, tuple(ghosts),
        score, caught, moves + 1, idle, draws,
    )  # fmt: skip


def ways_of(maze: Maze, ghost: Ghost) -> Sequence[Direction]:
    """A ghost between two cells can only carry on."""
    return maze.onward.get((ghost.at, ghost.heading)) or (cast(Direction, ghost.heading),)


def creep(ghost: Ghost, way: Direction) -> Ghost:
    """A scared ghost moves half a cell. When its fright ends between cells, it snaps up or to the right."""
    rows, columns = OFFSETS[way]
    row, column = ghost.at[0] + rows / 2, ghost.at[1] + columns / 2
    if ghost.scared == 1 or not row % 1:
        row = floor(row)
    if ghost.scared == 1 or not column % 1:
        column = ceil(column)
    return Ghost((row, column), way, ghost.scared - 1)


def _directional_odds(ghost: Ghost, ways: Sequence[Direction], pacman: Cell) -> list[float]:
    """The best ways close the Manhattan distance, or widen it for a scared ghost."""
    rows_off, columns_off = pacman[0] - ghost.at[0], pacman[1] - ghost.at[1]
    closes = [OFFSETS[way][0] * rows_off + OFFSETS[way][1] * columns_off > 0 for way in ways]
    best = min(closes) if ghost.scared else max(closes)
    spread, favour = (1 - PURPOSE) / len(ways), PURPOSE / closes.count(best)
    return [spread + favour * (closer == best) for closer in closes]
