import json
import subprocess
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

import pytest

from ai.runtime.entrant import Entrant
from ai.runtime.faults import AgentFault
from ai.runtime.limits import MAX_REPLY_BYTES
from ai.runtime.seat import open_seat
from games.match import opening
from games.registry import rules
from tests.support.arena import bench
from tests.support.command import ROOT

RULES = rules("tictactoe")
START = opening(RULES, 1)


@pytest.fixture
def service():
    """Answers with its `reply`, or not at all if that is None."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.asked.append((self.path, json.loads(self.rfile.read(int(self.headers["Content-Length"])))))
            if server.reply is None:
                ended.wait()
                return
            self.send_response(server.reply[0])
            self.end_headers()
            self.wfile.write(server.reply[1])

    ended = Event()
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.reply, server.url = [], None, f"http://127.0.0.1:{server.server_port}"
        Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        ended.set()
        server.shutdown()


def ask(url):
    seat = open_seat(RULES, Entrant(label=url, kind="url", source=url))
    seat.begin(1)
    return seat.move(START).action


def test_it_is_asked_as_the_move_route_would_be(service):
    service.reply = 200, b'{"action": 4, "insight": {}}'
    assert ask(f"{service.url}/my move?x=1#alphabeta:depth=2") == 4
    ((path, question),) = service.asked
    assert path == "/my%20move?x=1"
    assert question == {
        "position": RULES.position(START),
        "agent": "alphabeta:depth=2",
        "seed": question["seed"],
    }


@pytest.mark.parametrize(
    ("status", "body", "kind", "message"),
    [
        (200, b'{"action": 9}', "illegal", "action 9 is not legal"),
        (200, b"[4]", "crash", "should reply"),
        (200, b"<html>", "crash", "not valid JSON"),
        (200, b" " * (MAX_REPLY_BYTES + 1), "crash", "larger than the limit"),
        (500, b"out of cheese", "crash", "answered 500: out of cheese"),
        (302, b"", "crash", "answered 302"),
    ],
    ids=["illegal", "shape", "html", "huge", "error", "redirect"],
)
def test_a_bad_answer_is_a_fault(service, status, body, kind, message):
    service.reply = status, body
    with pytest.raises(AgentFault, match=message) as caught:
        ask(service.url)
    assert caught.value.fault.kind == kind


def test_a_silent_service_times_out(service, tmp_path):
    results = bench(tmp_path / "r.json", "2048", [service.url], "--games", 1, "--move-timeout", 0.3)
    assert results["agents"][0]["games"][0]["outcome"] == "timeout"


def test_the_example_in_javascript_plays_until_it_is_stopped(tmp_path):
    options = "--games", 3, "--set", "width=8", "--set", "height=8"
    with subprocess.Popen(
        ["node", ROOT / "examples/http/snake.mjs", "0"], stdout=subprocess.PIPE, text=True
    ) as node:
        try:
            url = node.stdout.readline().strip()
            games = bench(tmp_path / "r.json", "snake", [url], *options)["agents"][0]["games"]
        finally:
            node.kill()
    assert [game["outcome"] for game in games] == ["loss"] * 3
    assert min(game["score"] for game in games) >= 5
    with pytest.raises(AgentFault, match="did not answer"):
        ask(url)
