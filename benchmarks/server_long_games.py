"""Very long games are played in turbo. After a restart of the server, each is opened and sought in."""

import tempfile
from random import Random
from time import perf_counter

from benchmarks.server_crowd import in_turbo
from benchmarks.server_rig import Loop, RoomClient, Served, percentiles, serving

GAMES = (
    ("tetris", 442_000, "champion", {"rules": "research", "height": 20}),
    ("snake", 1_000_000, "hamiltonian", {"width": 60, "height": 60}),
)
SEEKS = 100
PATIENCE_SECONDS = 1800


def play(served: Served, game: str, moves: int, **wish: object) -> tuple[str, str | None]:
    """Returns the room and its token."""
    loop = Loop()
    client = in_turbo(loop, served, game, seed=1, **wish)
    loop.wait(lambda: client.frame["index"] >= moves, PATIENCE_SECONDS)
    client.close()
    return client.room, client.token


def reopen(served: Served, game: str, room: str, token: str | None) -> None:
    loop, began = Loop(), perf_counter()
    client = RoomClient(loop, served, room, token)
    loop.wait(lambda: client.frames)
    print(f"{game}, {client.frame['length']:,} moves: opened in {perf_counter() - began:.2f} s")

    def seek(index: int) -> float:
        loop.run(0.02)
        began = perf_counter()
        client.emit("seek", index=index)
        loop.wait(lambda: client.frame["index"] == index)
        return perf_counter() - began

    times = [seek(index) for index in Random(1).sample(range(client.frame["length"]), SEEKS)]
    print(f"  seeking: {percentiles(times)} seeks")


def main() -> None:
    for game, moves, agent, settings in GAMES:
        with tempfile.TemporaryDirectory() as data:
            with serving(data) as served:
                ticket = play(served, game, moves, agent=agent, settings=settings)
            with serving(data) as served:
                reopen(served, game, *ticket)


if __name__ == "__main__":
    main()
