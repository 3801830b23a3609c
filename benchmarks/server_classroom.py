"""A lecture hall: 100 people playing, 20 watching champions and 100 spectators.

Then the server's CPU for a frame, against a bare eventlet websocket that sends the same bytes.
"""

import json
import sys
from collections.abc import Sequence

from benchmarks.server_crowd import CABINETS, Owner, people, take_delays, warm_up
from benchmarks.server_rig import Loop, RoomClient, Served, WebSocket, arcade, percentiles, running

PLAYERS, WATCHERS, SPECTATORS = 100, 20, 100
SECONDS = 20

_BARE = """
import json, socket, sys, warnings
warnings.simplefilter("ignore")
import eventlet, eventlet.websocket, eventlet.wsgi

@eventlet.websocket.WebSocketWSGI
def send_frames(websocket):
    size, rate, phase = json.loads(websocket.wait())
    eventlet.sleep(phase / rate)
    while True:
        websocket.send("x" * size)
        eventlet.sleep(1 / rate)

listener = eventlet.listen(("127.0.0.1", 0), backlog=1024)
listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
print(f"http://127.0.0.1:{listener.getsockname()[1]}/", flush=True)
eventlet.wsgi.server(listener, send_frames, log_output=False)
"""


def measure(loop: Loop, served: Served, clients: Sequence[WebSocket], seconds: float) -> tuple[float, float]:
    """The server's share of a core, and the messages that it sends a second."""
    for client in clients:
        client.messages = client.bytes = 0
    before = served.cpu()
    loop.run(seconds)
    return (served.cpu() - before) / seconds, sum(client.messages for client in clients) / seconds


def bare_cost(traffic: list[tuple[int, float]], seconds: float) -> float:
    """CPU seconds a frame, with a connection for each (bytes a frame, frames a second)."""
    with running("-c", _BARE) as served:
        loop = Loop()
        clients = [WebSocket(loop, served.port, "/") for _ in traffic]
        loop.run(1)
        for number, (client, flow) in enumerate(zip(clients, traffic, strict=True)):
            client.send(json.dumps([*flow, number * 0.618 % 1]))
        loop.run(1)
        cpu, frames = measure(loop, served, clients, seconds)
    return cpu / frames


def main(seconds: float) -> None:
    with arcade() as served:
        loop = Loop()
        watchers = [
            Owner(loop, served, CABINETS[number % len(CABINETS)], ai=True) for number in range(WATCHERS)
        ]
        warm_up(loop, watchers)
        players = people(loop, served, PLAYERS)
        rooms = [client.room for client in (*watchers, *players[:WATCHERS])]
        spectators = [RoomClient(loop, served, rooms[number % len(rooms)]) for number in range(SPECTATORS)]
        clients = [*players, *watchers, *spectators]
        loop.run(3)
        take_delays(players)
        cpu, frames = measure(loop, served, clients, seconds)
        traffic = [
            (each.bytes // each.messages, each.messages / seconds) for each in clients if each.messages
        ]
        print(f"input to frame: {percentiles(take_delays(players))} inputs")
        for player in players:
            player.playing = False
        loop.run(1)
        lost = sum(player.skipped + len(player.pending) for player in players)
        reordered = sum(player.reordered for player in players)
        print(f"inputs without a frame of their own: {lost}; reordered: {reordered}")
        print(f"refusals: {sum(len(client.refusals) for client in clients)}; dropped: {loop.dropped}")
        print("memory: {:.0f} MB in the server, {:.0f} MB with its workers".format(*served.memory()))
    bare = bare_cost(traffic, seconds / 2)
    print(f"{frames:,.0f} frames/s on {cpu:.0%} of a core: {cpu / frames * 1e6:.0f} us a frame")
    print(f"bare websocket: {bare * 1e6:.0f} us a frame; ratio {cpu / frames / bare:.2f}")


if __name__ == "__main__":
    main(float(sys.argv[1]) if len(sys.argv) > 1 else SECONDS)
