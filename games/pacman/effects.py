"""What a move did, for a renderer that knows no rules."""

from games.grid import manhattan
from games.pacman import arcade, classroom
from games.pacman.state import GHOST_POINTS, PELLET_POINTS, State
from games.rules import Effects


def effects_of(before: State, after: State) -> Effects:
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


def _classroom_ghosts_eaten(before: State, after: State, ate_capsule: bool) -> list[int]:
    """A fright that ends early was ended by Pac-Man."""
    eaten = []
    for old, new in zip(before.ghosts, after.ghosts, strict=True):
        fright = classroom.SCARED_MOVES if ate_capsule else old.scared
        touched = manhattan(old.at, after.pacman) <= classroom.CONTACT
        if not new.scared and (fright > 1 or (fright and touched)):
            eaten.append(GHOST_POINTS)
    return eaten
