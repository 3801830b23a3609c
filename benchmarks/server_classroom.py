"""220 clients in a lecture hall, then 300 rooms: `python -m benchmarks.server_classroom [SECONDS]`."""

import sys

from benchmarks.server_crowd import CABINETS, Owner, people, take_delays, warm_up
from benchmarks.server_rig import Loop, RoomClient, arcade, percentiles
from server.config import Limits

SECONDS = 20
_SETTLING_SECONDS = 3


def measure(seconds: float, playing: int, watching: int = 0, spectating: int = 0) -> None:
    print(f"{playing} people play, {watching} watch champions and {spectating} are spectators:")
    with arcade() as served:
        loop = Loop()
        watchers = [Owner(loop, served, CABINETS[each % len(CABINETS)], ai=True) for each in range(watching)]
        warm_up(loop, watchers)
        players = people(loop, served, playing)
        rooms = [client.room for client in (*watchers, *players[:watching])]
        spectators = [RoomClient(loop, served, rooms[each % len(rooms)]) for each in range(spectating)]
        clients = [*players, *watchers, *spectators]
        loop.run(_SETTLING_SECONDS)

        take_delays(players)
        cpu, frames = served.cpu(), sum(client.frames for client in clients)
        loop.run(seconds)
        cpu, frames = served.cpu() - cpu, sum(client.frames for client in clients) - frames
        print(f"  input to frame: {percentiles(take_delays(players))} inputs")
        print(f"  {frames / seconds:,.0f} frames a second on {cpu / seconds:.0%} of a core")

        for player in players:
            player.playing = False
        loop.run(1)
        lost = sum(player.skipped + len(player.pending) for player in players)
        reordered = sum(player.reordered for player in players)
        print(f"  inputs without a frame of their own: {lost}; reordered: {reordered}")
        print(f"  refusals: {sum(len(client.refusals) for client in clients)}; dropped: {loop.dropped}")
        print("  memory: {:.0f} MB in the server, {:.0f} MB with its workers".format(*served.memory()))


def main(seconds: float) -> None:
    measure(seconds, playing=100, watching=20, spectating=100)
    measure(seconds, playing=Limits.rooms)


if __name__ == "__main__":
    main(float(sys.argv[1]) if len(sys.argv) > 1 else SECONDS)
