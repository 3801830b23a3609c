"""The part of a batched step that is the same in every game: seeds, autoreset and truncation.

Each episode is given an order. The game's kernel carries it out, and fills in `reward`, `over` and `stalled`.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ai.gym.seeds import EPISODE_KEY, SEAT_KEY
from ai.kernels.chance import pick_index, rekey
from ai.kernels.compiler import inline_kernel, kernel
from games.chance import MAX_SEED

RESTART, WAIT = -1, -2
"""Any other order is a legal action."""
ANY_SEAT = -1

EPISODE = np.dtype(
    [
        ("first_seed", "i8"),
        ("count", "i8"),  # Episodes begun since that seed was given.
        *((name, "i8") for name in ("seed", "seat", "order", "steps", "illegal_streak", "reward")),
        ("draws", "i8"),
        ("stream", "u8", (1,)),
        *((flag, "?") for flag in ("over", "stalled", "ended")),
    ],
    align=True,
)

Episode = Any
"""A record of EPISODE."""
Episodes = NDArray[np.void]
Observations = NDArray[np.float32]
"""A flat row for each game."""
Masks = NDArray[np.int8]
Flags = NDArray[np.bool_]


@inline_kernel
def key_stream(episode: Episode, key: int) -> None:
    """Makes the episode's stream equal to `Chance(seed, key)`."""
    rekey(episode.stream, episode.seed, key)


@inline_kernel
def clear(row: NDArray[Any]) -> None:
    for index in range(len(row)):
        row[index] = 0


@kernel
def _order_restart(episode: Episode, seat: int) -> None:
    episode.seed = episode.first_seed
    if episode.count:
        key_stream(episode, EPISODE_KEY + episode.count)
        episode.seed = pick_index(episode.stream, MAX_SEED + 1)
    key_stream(episode, SEAT_KEY)
    episode.seat = pick_index(episode.stream, 2) if seat == ANY_SEAT else seat
    episode.count += 1
    episode.order, episode.steps, episode.illegal_streak, episode.ended = RESTART, 0, 0, False


@kernel
def order_restarts(episodes: Episodes, chosen: Flags, seat: int) -> None:
    for index in range(len(episodes)):
        episodes[index].order = WAIT
        if chosen[index]:
            _order_restart(episodes[index], seat)


@kernel
def give_orders(episodes: Episodes, actions: NDArray[np.int64], masks: Masks, seat: int) -> None:
    """Orders each action that the mask allows, or a restart where the last step ended the episode."""
    for index in range(len(episodes)):
        episode, is_legal = episodes[index], masks[index, actions[index]] != 0
        episode.reward = 0
        if episode.ended:
            _order_restart(episode, seat)
        else:
            episode.order = actions[index] if is_legal else WAIT
            episode.illegal_streak = 0 if is_legal else episode.illegal_streak + 1
            episode.steps += 1


@kernel
def report(
    episodes: Episodes,
    max_steps: int,
    max_illegal_streak: int,
    rewards: NDArray[np.float64],
    terminated: Flags,
    truncated: Flags,
) -> None:
    """Writes what the step returns. `max_steps` is 0 if there is no limit."""
    for index in range(len(episodes)):
        episode = episodes[index]
        stepped = episode.order != RESTART
        stuck = episode.stalled or episode.illegal_streak >= max_illegal_streak
        rewards[index] = episode.reward
        terminated[index] = stepped and episode.over
        truncated[index] = stepped and ((stuck and not episode.over) or 0 < max_steps <= episode.steps)
        episode.ended = terminated[index] or truncated[index]
