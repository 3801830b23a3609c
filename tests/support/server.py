"""A real server in a subprocess, and the visitors and sockets that use it.

with Server(tmp_path) as server:
    seat = server.visitor().play("2048", seed=1)
    seat.press("left")
    seat.until(lambda frame: frame["moves"] == 1)
"""

import json
import re
import signal
import subprocess
import sys
import time
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlencode

import psutil
import requests
import websocket

from tests.support.command import ROOT
from tests.support.forking import CAN_FORK, Fork

PATIENCE = 180
"""Seconds. Nothing is timed; this only ends a test that would otherwise hang."""

_WITH_LIMITS = """
import json, sys
from pathlib import Path
{prelude}
from server.config import Config, Limits
from server.launch import launch
launch(Config(Path(sys.argv[1]), port=0, agents={agents}, limits=Limits(**{limits}), **{config}), False)
"""


def wait_for(condition, what="the condition", pause=0.02):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, f"timed out waiting for {what}"
        time.sleep(pause)
    return value


class Server:
    """Serves on a free loopback port, with its data and its log in `folder`.

    `flags` go to `pentacade serve`. Instead, `limits` replace those of server.config.Limits, and `prelude` is
    Python that runs before the server starts; with either, `config` has more fields of its Config.
    With an `env` or a `root` it has a new interpreter, as a user's has. Otherwise it is a `Fork`.
    """

    def __init__(
        self, folder, *flags, agents=None, limits=None, prelude="", config=None, env=None, root=ROOT
    ):
        self.data, self._log = Path(folder) / "data", Path(folder) / "server.log"
        if limits or prelude:
            agents = f"Path({str(agents)!r})" if agents else None
            script = _WITH_LIMITS.format(
                prelude=prelude, agents=agents, limits=limits or {}, config=config or {}
            )
            self._command = ["-c", script, self.data]
        else:
            flags = [*flags, *(["--agents", agents] if agents else [])]
            self._command = ["app.py", "serve", "--no-browser", "--port", "0", "--data", self.data, *flags]
        self._env, self._root = env, root
        self.sockets = []
        self.start()

    def start(self):
        """Also starts a stopped server again, on the same data and a new port."""
        self._log.parent.mkdir(parents=True, exist_ok=True)
        with self._log.open("wb") as log:
            arguments = list(map(str, self._command))
            if CAN_FORK and self._env is None and self._root == ROOT:
                self.process = Fork(arguments, ROOT, self._log)
            else:
                command, streams = [sys.executable, *arguments], {"stdout": log, "stderr": log}
                self.process = subprocess.Popen(command, cwd=self._root, env=self._env, **streams)

        def announced():
            assert self.process.poll() is None, self.log
            return re.search(r"Pentacade is at (http://\S+)/ ", self.log)

        self.url = wait_for(announced, "the server to start")[1]

    @property
    def log(self):
        return self._log.read_text(errors="replace")

    @property
    def host_link(self):
        return wait_for(lambda: re.search(r"/host\?key=\S+", self.log))[0]

    def workers(self):
        children = psutil.Process(self.process.pid).children(recursive=True)
        return [child for child in children if is_running(child)]

    def visitor(self):
        return Visitor(self)

    def close_sockets(self):
        while self.sockets:
            self.sockets.pop().close()

    def stop(self, how=signal.SIGTERM):
        if self.process.poll() is None:
            self.process.send_signal(how)
        try:
            return self.process.wait(PATIENCE)
        finally:
            self.process.kill()
            self.close_sockets()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()


def is_running(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


class Visitor(requests.Session):
    """A browser's cookies. Its requests take a path."""

    def __init__(self, server):
        super().__init__()
        self.server = server
        self.trust_env = False

    def request(self, method, url, **options):
        return super().request(method, self.server.url + url, **{"timeout": PATIENCE, **options})

    def open_room(self, game, **wish):
        reply = self.post("/app/rooms", json={"game": game, **wish})
        assert reply.status_code == 200, reply.text
        return reply.json()

    def connect(self, namespace="/", auth=None, **query):
        """A socket on any namespace. Raises Refused."""
        return Socket(self, namespace, auth, query)

    def join(self, room, token=None, **_):
        """Without a token, as a spectator."""
        seat = Seat(self, "/", {"token": token} if token else None, {"room": room})
        seat.ticket = {"room": room, "token": token}
        seat.until(lambda frame: True)
        return seat

    def play(self, game, **wish):
        return self.join(**self.open_room(game, **wish))

    def history(self):
        return self.get("/app/history").json()["games"]

    def store(self, game, **position):
        """The id of a position."""
        return self.post("/app/positions", json={"game": game, "position": position}).json()["id"]


class Refused(Exception):
    def __init__(self, error):
        super().__init__(error["message"])
        self.code = error.get("data", {}).get("code")


class Socket:
    """Socket.IO over a websocket, with no thread: it reads only while a test waits for something."""

    def __init__(self, visitor, namespace, auth, query):
        address = visitor.server.url.replace("http", "ws", 1)
        self.raw = websocket.create_connection(
            f"{address}/socket.io/?{urlencode({'EIO': 4, 'transport': 'websocket', **query})}",
            cookie="; ".join(f"{name}={value}" for name, value in visitor.cookies.items()),
            timeout=PATIENCE,
            http_no_proxy=["*"],
            skip_utf8_validation=True,
        )
        visitor.server.sockets.append(self)
        self.visitor = visitor
        self.events = defaultdict(list)
        self.frame, self.frames = {}, []
        """The latest frame with what it left out filled in, and each frame as it came."""
        self._prefix = "" if namespace == "/" else f"{namespace},"
        self._replies, self._calls, self._connected = {}, 0, False
        self.raw.recv()
        self.raw.send(f"40{self._prefix}{json.dumps(auth) if auth else ''}")
        self.wait(lambda: self._connected)

    def emit(self, event, *arguments, number=""):
        self.raw.send(f"42{self._prefix}{number}{json.dumps([event, *arguments])}")

    def call(self, event, *arguments, **fields):
        """The reply, by which time all that the event caused at once has been read."""
        number = self._calls = self._calls + 1
        self.emit(event, *(arguments or [fields]), number=number)
        self.wait(lambda: number in self._replies)
        return self._replies.pop(number)

    def do(self, event, **fields):
        reply = self.call(event, **fields)
        assert "error" not in reply, reply
        return reply

    def wait(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not (value := condition()):
            assert time.monotonic() < deadline, (self.frame, self.events["room"][-1:])
            self._read()
        return value

    def until(self, condition):
        """The first frame, from the latest on, that meets the condition."""
        self.wait(lambda: self.frame and condition(self.frame))
        return self.frame

    def close(self):
        self.raw.shutdown()

    def _read(self):
        text = self.raw.recv()
        if text in ("", "1"):
            raise ConnectionError("the server closed the socket")
        if text == "2":
            return self.raw.send("3")
        kind, number, body = re.fullmatch(r"4(\d)(?:/[^,]*,)?(\d*)(.*)", text, re.DOTALL).groups()
        data = json.loads(body or "null")
        if kind == "0":
            self._connected = True
        elif kind == "4":
            raise Refused(data)
        elif kind == "3":
            self._replies[int(number)] = data[0] if data else None
        elif kind == "2" and data[0] == "frame":
            frame = data[1]
            self.frames.append(frame)
            kept = self.frame.keys() & ("position", "thought") if not self._prefix else self.frame
            self.frame = {name: self.frame[name] for name in kept} | frame
            self.emit("ack", {"n": frame["n"]})
        elif kind == "2":
            self.events[data[0]].append(data[1])
        return None


class Seat(Socket):
    """A socket in a room."""

    _seq = 0

    @property
    def room(self):
        return self.events["room"][-1]

    def press(self, key):
        self._seq += 1
        self.do("key", key=key, down=True, seq=self._seq)
        self.do("key", key=key, down=False, seq=self._seq)

    def review(self):
        address = f"/app/reviews/{self.room['record']}/{self.frame['line']}"
        return wait_for(lambda: self.visitor.post(address).json()["report"], "the review")

    def finish(self):
        """Lets the AI play to the end, and gives the id of the replay."""
        self.do("speed", speed="turbo")
        self.do("switch", on=True)
        self.until(lambda frame: frame["status"] == "over")
        return self.wait(lambda: self.room["replay"])
