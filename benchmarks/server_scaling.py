"""The server's CPU for each room, as the number of people playing grows."""

from benchmarks.server_classroom import measure
from benchmarks.server_crowd import Person, people, take_delays
from benchmarks.server_rig import Loop, arcade, percentiles

ROOMS = (10, 25, 50, 100)
SECONDS = 7


def main() -> None:
    with arcade() as served:
        loop = Loop()
        players: list[Person] = []
        for rooms in ROOMS:
            players += people(loop, served, rooms - len(players), first_seed=len(players))
            loop.run(2)
            take_delays(players)
            cpu, frames = measure(loop, served, players, SECONDS)
            print(
                f"{rooms:3} rooms: {cpu:5.1%} of a core, {cpu / rooms * 1000:.2f} ms a room each second, "
                f"{cpu / frames * 1e6:.0f} us a frame; input to frame {percentiles(take_delays(players))}"
            )


if __name__ == "__main__":
    main()
