"""The games as environments. Gymnasium and PettingZoo are extras, imported only when one is made."""

from dataclasses import replace
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from ai.gym.registration import environment_id

if TYPE_CHECKING:
    from ai.gym.environment import Environment
    from ai.gym.turn_based import TurnBasedEnvironment


def make_env(game: str, **options: Any) -> "Environment":
    """Returns a Gymnasium environment for `game`, with no wrappers.

    The options are the game's settings or a start `position`, and `render_mode`. A two-player game also
    takes an `opponent`, a `seat` and `trust`.
    """
    _require("gymnasium", "make_env needs Gymnasium")
    import gymnasium

    from ai.gym.environment import Environment

    environment = Environment(game, **options)
    environment.spec = replace(gymnasium.spec(environment_id(game)), kwargs={"game": game, **options})
    return environment


def make_pettingzoo(game: str, **options: Any) -> "TurnBasedEnvironment":
    """Returns a PettingZoo AEC environment of a two-player game.

    The options are the game's settings or a start `position`, and `render_mode`.
    """
    _require("pettingzoo", "make_pettingzoo needs PettingZoo")
    from ai.gym.turn_based import TurnBasedEnvironment

    return TurnBasedEnvironment(game, **options)


def _require(package: str, need: str) -> None:
    if find_spec(package) is None:
        raise ModuleNotFoundError(f"{need}: pip install {package}", name=package)
