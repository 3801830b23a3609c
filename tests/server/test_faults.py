import signal
import socket
import subprocess
import sys

import psutil
import pytest

from server.live.frames import MAX_UNACKNOWLEDGED
from tests.support.command import ROOT
from tests.support.jobs import NO_LADDER
from tests.support.playing import match_of, move
from tests.support.server import Refused, Server, is_running, wait_for

BIG_BOARD = {"width": 60, "height": 60}


def endless_game(server):
    seat = server.visitor().play("snake", settings=BIG_BOARD, agent="hamiltonian", ai=True)
    seat.until(lambda frame: frame["index"] >= 2)
    return seat


def seated_workers(server, niceness="5"):
    """Workers with a channel open: by default those in which agents play, and at 10 those that compile."""
    return [each for each in server.workers() if each.cmdline()[-1:] == [niceness] and each.net_connections()]


@pytest.mark.parametrize("fault", ["kill", "suspend"])
def test_a_worker_that_dies_or_hangs_is_replaced_and_the_game_goes_on(tmp_path, fault):
    with Server(tmp_path, limits={"move_seconds": 3}) as server:
        seat = endless_game(server)
        (worker,) = wait_for(lambda: len(seated := seated_workers(server)) == 1 and seated)
        getattr(worker, fault)()
        wait_for(lambda: not is_running(worker), "the worker to be ended")
        seat.do("release")
        index = seat.frame["index"]
        seat.until(lambda frame: frame["index"] > index + 5)
        assert (seat.room["ai"], seat.room["notice"]) == (True, None)


def test_a_damaged_kernel_cache_costs_only_a_compilation(tmp_path, monkeypatch):
    monkeypatch.setenv("PENTACADE_CACHE", str(cache := tmp_path / "cache"))
    stale = cache / "kernels" / "ultimate-0" / "entry.nbi"
    stale.parent.mkdir(parents=True)
    stale.touch()
    with Server(tmp_path) as server:
        wish = {"agent": "fast-mcts:playouts=1000", "opponent": "person"}
        seat = server.visitor().play("ultimate", ai=True, **wish)
        # A damaged entry can crash the worker that loads it.
        seat.until(lambda frame: frame["status"] == "warming")
        wait_for(lambda: len(list(stale.parent.parent.glob("ultimate-*"))) > 1)
        wait_for(lambda: seated_workers(server, "10"))[0].kill()
        move(server.visitor().play("2048"), 3)
        endless_game(server).close()
        seat.until(lambda frame: frame["index"] == 1)
        assert not stale.exists()

        server.stop()
        for entry in cache.rglob("*.nb?"):
            entry.write_bytes(entry.read_bytes()[:40])
        server.start()
        server.visitor().play("ultimate", ai=True, **wish).until(lambda frame: frame["index"] == 1)


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL], ids=lambda how: how.name)
def test_no_worker_outlives_the_server(tmp_path, how):
    stuck = tmp_path / "stuck"
    (tmp_path / "mine.py").write_text(
        "from pentacade import Agent\nclass Mine(Agent):\n    game = '2048'\n    def decide(self, turn):\n"
        f"        open({str(stuck)!r}, 'w').close()\n        sum(range(10**15))\n"
    )
    with Server(tmp_path, "--trust", agents=tmp_path) as server:
        wait_for(lambda: "mine" in server.visitor().get("/api/v1/games").text.split('"'))
        endless_game(server)
        server.visitor().play("2048", agent="mine", ai=True)
        wait_for(stuck.exists)
        workers = server.workers()
        assert len(workers) >= 2
        own = psutil.Process(server.process.pid).nice()
        wait_for(lambda: all(worker.nice() > own for worker in workers if is_running(worker)))
        assert server.stop(how) == (-how if how == signal.SIGKILL else 0)
        wait_for(lambda: not any(map(is_running, workers)), "the workers to end")
        assert "Traceback" not in server.log


def test_a_port_that_is_taken_is_named(arcade, tmp_path):
    port = arcade.url.rpartition(":")[2]
    command = [sys.executable, "app.py", "--port", port, "--no-browser", "--data", tmp_path]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=180)
    assert result.returncode == 2
    assert f"port {port} is already in use" in result.stderr
    assert "Traceback" not in result.stderr


def test_a_client_that_stops_reading_gets_only_the_newest_frame(visitor):
    seat = visitor.play("2048")
    stalled = visitor.join(seat.room["id"])
    for _ in range(50):
        seat.do("restart")
    move(seat, 3)
    assert stalled.until(lambda frame: frame["index"] == 3)["position"] == seat.frame["position"]
    assert len(stalled.frames) <= MAX_UNACKNOWLEDGED + 2


def test_frames_too_large_for_the_connection_arrive_whole(visitor):
    rows = [[[row, column if row % 2 else 59 - column] for column in range(60)] for row in range(59)]
    position = {**BIG_BOARD, "body": [cell for row in rows for cell in row][::-1], "apple": [59, 59]}
    stored = visitor.post("/app/positions", json={"game": "snake", "position": position}).json()["id"]
    seat = visitor.play("snake", position=stored, agent="random")
    slow = visitor.join(seat.room["id"])
    slow.raw.sock.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2**16)
    seat.do("step")
    seat.until(lambda frame: frame["index"] == 1)
    for index in (0, 1) * 10:
        seat.do("seek", index=index)
    moved = seat.frame["position"]
    seat.do("restart", same_start=True)
    assert slow.until(lambda frame: seat.room["record"] == slow.room["record"] and frame["length"] == 0)
    assert slow.frame["position"] == seat.frame["position"]
    assert moved in [frame.get("position") for frame in slow.frames]


def test_a_client_that_sends_without_reading_is_cut_off(arcade, visitor):
    seat, deaf = visitor.play("2048"), visitor.play("2048")
    deaf.raw.sock.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
    spectator = visitor.join(deaf.room["id"])
    with pytest.raises(OSError):
        for _ in range(100_000):
            deaf.emit("act", {"?" * 40 + str(key): 0 for key in range(3)}, number=1)
    spectator.wait(lambda: not spectator.room["attended"])
    move(seat)


def test_a_flood_of_inputs_is_applied_in_order_while_others_play(visitor, arcade):
    flooder, other = visitor.play("2048", seed=1, agent="random"), arcade.visitor().play("2048")
    keys = ["left", "down", "right", "down", "up"] * 16
    for seq, key in enumerate(keys, start=1):
        flooder.emit("key", {"key": key, "down": True, "seq": seq})
        for _ in range(12):
            flooder.emit("key", {"key": key, "down": False, "seq": seq})
    move(other, 5)
    made = flooder.until(lambda frame: frame["input"] == len(keys))["index"]

    played = match_of(visitor, flooder.finish())
    states, expected = (state for state, _ in played.history()), []
    state = next(states)
    for key in keys:
        if key in played.rules.actions(state):
            expected.append(key)
            state = next(states)
    assert played.actions[:made] == expected


def test_an_agent_that_goes_nowhere_is_stopped(tmp_path):
    (tmp_path / "circles.py").write_text(
        "from pentacade import Agent\nclass Circles(Agent):\n    game = 'pacman'\n"
        "    def decide(self, turn):\n        return 'stop'\n"
    )
    with Server(tmp_path, agents=tmp_path, limits={"game_moves": 5000}, prelude=NO_LADDER) as server:
        wait_for(lambda: "circles" in server.visitor().get("/api/v1/games").text.split('"'))
        idle = server.visitor().play(
            "pacman", settings={"rules": "classroom", "ghost_count": 0}, agent="circles"
        )
        long = endless_game(server)
        for seat, cause in [(idle, "moves without progress"), (long, "limit of 5,000 moves")]:
            seat.do("speed", speed="turbo")
            seat.do("switch", on=True)
            assert cause in seat.wait(lambda seat=seat: seat.room["notice"])
            assert seat.until(lambda frame: frame["status"] == "ready")["index"] <= 5000


def test_past_its_capacity_the_arcade_says_so_and_idle_rooms_make_way(tmp_path):
    limits = {"rooms": 3, "rooms_per_visitor": 2, "sockets": 4, "idle_seconds": 0.5}
    with Server(tmp_path, limits=limits) as server:
        keen, other = server.visitor(), server.visitor()
        seats = [keen.play("2048"), keen.play("2048")]
        refusal = keen.post("/app/rooms", json={"game": "2048"})
        assert (refusal.status_code, "close a tab" in refusal.json()["error"]) == (429, True)
        third = other.play("2048", agent="random")
        refusal = other.post("/app/rooms", json={"game": "2048"})
        assert (refusal.status_code, "the arcade is full" in refusal.json()["error"]) == (503, True)
        spectator = other.join(seats[0].room["id"])
        with pytest.raises(Refused) as full:
            other.join(seats[0].room["id"])
        assert full.value.code == "full"
        spectator.close()

        move(third, 3)
        third.close()
        wait_for(lambda: other.post("/app/rooms", json={"game": "snake"}).ok)
        wait_for(lambda: other.get(f"/watch/{third.room['id']}").ok)
        assert other.join(**third.ticket).frame["position"] == third.frame["position"]


def test_running_out_of_descriptors_does_not_end_all_accepting(tmp_path):
    with Server(tmp_path) as server:
        seat, process = server.visitor().play("2048"), psutil.Process(server.process.pid)
        limit = process.rlimit(psutil.RLIMIT_NOFILE)
        process.rlimit(psutil.RLIMIT_NOFILE, (3, limit[1]))
        with socket.create_connection(("127.0.0.1", int(server.url.rpartition(":")[2]))):
            move(seat, 3)
        process.rlimit(psutil.RLIMIT_NOFILE, limit)
        assert server.visitor().get("/healthz").ok
