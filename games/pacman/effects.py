"""What a move did, and what the ghosts are up to, for a renderer that knows no rules."""

from typing import Any

from games.pacman import arcade, classroom
from games.pacman.levels import level_of
from games.pacman.state import GHOST_POINTS, PELLET_POINTS, State

WARNING_SECONDS = 2
CLASSROOM_ROUNDS_PER_SECOND = 6


def rounds_per_second(state: State) -> float:
    return level_of(state.level).rounds_per_second if state.rules == "arcade" else CLASSROOM_ROUNDS_PER_SECOND


def effects_of(before: State, after: State) -> dict[str, Any]:
    if before.caught or before.cleared:
        return {"set_up": True}
    ate_capsule = after.capsules != before.capsules
    ate = "capsule" if ate_capsule else "pellet" if after.pellets != before.pellets else None
    if before.rules == "classroom":
        return {"ate": ate, "ghosts": _classroom_ghosts_eaten(before, after, ate_capsule)}
    eaten_before = 0 if ate_capsule else before.ghosts_eaten
    ghosts = [arcade.ghost_points(count) for count in range(eaten_before, after.ghosts_eaten)]
    food_points = {"capsule": arcade.CAPSULE_POINTS, "pellet": PELLET_POINTS, None: 0}[ate]
    return {
        "ate": ate,
        "ghosts": ghosts,
        "fruit": after.score - before.score - food_points - sum(ghosts),
        "extra_life": after.lives + after.caught > before.lives,
    }


def view_of(state: State) -> dict[str, Any]:
    view: dict[str, Any] = {"warning": WARNING_SECONDS * rounds_per_second(state)}
    if state.rules == "arcade":
        play = arcade.Round(state)
        view["ghosts"] = [_intent(play, index) for index in range(len(state.ghosts))]
        view["fruit_at"] = state.board.fruit_cell
    return view


def _intent(play: arcade.Round, index: int) -> dict[str, Any]:
    """The way that a ghost will go next, if that is known, and the cell that it aims at, if any."""
    ghost = play.ghosts[index]
    if ghost.eyes or ghost.waiting:
        return {"next": None, "target": None}
    ways = play.ways_of(index)
    aims = not ghost.scared and ghost.at not in play.maze.way_out
    return {"next": ways[0] if len(ways) == 1 else None, "target": play.target_of(index) if aims else None}


def _classroom_ghosts_eaten(before: State, after: State, ate_capsule: bool) -> list[int]:
    """A fright that ends early was ended by Pac-Man."""
    eaten = []
    for old, new in zip(before.ghosts, after.ghosts, strict=True):
        fright = classroom.SCARED_MOVES if ate_capsule else old.scared
        touched = abs(old.at[0] - after.pacman[0]) + abs(old.at[1] - after.pacman[1]) <= classroom.CONTACT
        if not new.scared and (fright > 1 or (fright and touched)):
            eaten.append(GHOST_POINTS)
    return eaten
