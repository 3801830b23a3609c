"""One moment of a match, as a renderer needs it: the Scene of static/types.js, with its figures."""

from typing import Any, NamedTuple

from games.driver import View
from games.game import Game


class Move(NamedTuple):
    before: Any
    action: Any


def describe_state(game: Game, state: Any, index: int, move: Move | None) -> dict[str, Any]:
    """All of a scene that follows from the state, but for its position. `move` led here, and is animated."""
    rules = game.rules
    scene = {
        "index": index,
        "outcome": rules.outcome(state),
        "score": rules.score(state),
        "moves": state.moves,
        "stats": rules.stats(state),
        "mover": rules.mover(state),
        "winner": rules.winner(state),
    }
    if move:
        scene["action"] = rules.action_to_json(move.action)
        scene["effects"] = rules.effects(move.before, move.action, state)
    if not game.driver.keys:
        scene["actions"] = [rules.action_to_json(action) for action in rules.actions(state)]
    return scene


def scene_of(
    game: Game, state: Any, index: int, move: Move | None = None, view: View | None = None, pace: float = 0
) -> dict[str, Any]:
    """A whole scene. `pace` is in seconds."""
    position = game.rules.position(state)
    return {
        **describe_state(game, state, index, move),
        "position": position,
        "view": view,
        "pace": round(pace * 1000),
    }
