"""What an environment draws beside the game's own chance. `kernels/episodes.py` draws the same."""

from games.chance import MAX_SEED, Chance, pick_index

# Keys of streams that no game's count of draws can reach.
EPISODE_KEY, SEAT_KEY, REPLY_KEY = 1 << 60, 2 << 60, 3 << 60


def episode_seed(first_seed: int, number: int) -> int:
    """Returns the seed of the episode that comes `number` after a seeded reset."""
    return pick_index(Chance(first_seed, EPISODE_KEY + number), MAX_SEED + 1) if number else first_seed


def drawn_seat(seed: int, seats: int) -> int:
    return pick_index(Chance(seed, SEAT_KEY), seats)


def random_reply(seed: int, moves: int, count: int) -> int:
    """Returns which of its `count` legal actions the opponent `random` takes."""
    return pick_index(Chance(seed, REPLY_KEY + moves), count)
