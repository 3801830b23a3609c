"""The games as Gymnasium environments. Gymnasium is an extra, so it is imported only when one is made."""

from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ai.gym.environment import Environment


def make_env(
    game: str,
    *,
    opponent: str | None = None,
    seat: str | None = None,
    position: object = None,
    **settings: Any,
) -> "Environment":
    """Returns a Gymnasium environment for `game` under these settings, or from this start position.

    A two-player game is played against a built-in `opponent`, in `seat` or in one drawn for each episode.
    """
    if find_spec("gymnasium") is None:
        raise ModuleNotFoundError("make_env needs Gymnasium: pip install gymnasium", name="gymnasium")
    from ai.gym.environment import Environment

    return Environment(game, opponent, seat, position, settings)
