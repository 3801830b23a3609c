"""Who gets a race, an arena run or a place in the lab, when a program at their address has taken them all."""

from types import SimpleNamespace

import pytest

from server import clients, runtime
from server.agents.compiler import Compiler
from server.agents.pool import Pool
from server.clients import PRESENT_SECONDS, STAY_SECONDS, Clients, Source, Standing, current_source
from server.config import Config
from server.errors import TooMany
from server.factory import create_app
from server.jobs import arena, lab
from server.rates import VISITORS_PER_SOURCE, RateLimit
from server.web import race

RUNS = "/app/arena/runs"
ORDER = {"game": "2048", "agents": ["random"], "games": 5}


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=0.0)
    monkeypatch.setattr(clients, "monotonic", lambda: clock.now)
    return clock


@pytest.fixture
def app(tmp_path, monkeypatch, clock):
    """The arcade in this process, with no workers."""
    monkeypatch.setattr(Pool, "start_plain_workers", lambda _: None)
    monkeypatch.setattr(Compiler, "_schedule", lambda _: None)
    app = create_app(Config(tmp_path))
    with app.extensions["pentacade"].closing:
        yield app


def stay(known, clock, *visitors):
    for _ in range(2):
        clock.now += STAY_SECONDS
        for visitor in visitors:
            known.note_presence(visitor)


def until(condition):
    for _ in range(10_000):
        if condition():
            return
        runtime.sleep(0.005)
    raise AssertionError("it never happened")


def test_one_event_holds_no_place_against_a_neighbour_but_playing_does(clock):
    known = Clients()
    stay(known, clock, "pupil")
    for visitor in ("pupil", "program"):
        known.note_presence(visitor, is_active=True)
    assert known.place_to_take("newcomer", {1: "pupil", 2: "program"}, assured=1) == 2
    assert known.place_to_take("newcomer", {1: "pupil"}, assured=0) is None


def test_jobs_give_way_by_their_owners_standing_and_then_by_address(clock):
    known = Clients()
    stay(known, clock, "left")
    clock.now += PRESENT_SECONDS
    stay(known, clock, "ada", "bob", "newcomer")
    known.note_presence("program")
    jobs = {name: name for name in ("ada", "bob", "left", "program")}
    assert known.job_to_displace("newcomer", jobs) == jobs.pop("program")
    assert known.job_to_displace("another program", jobs) is None
    assert known.job_to_displace("newcomer", jobs) == jobs.pop("left")
    assert known.job_to_displace("newcomer", jobs) is None
    token = current_source.set(Source("elsewhere", has_cookie=True))
    stay(known, clock, "stranger")
    current_source.reset(token)
    assert known.job_to_displace("stranger", jobs) == "ada"


def test_passing_visitors_do_not_use_up_the_rate_of_those_who_stay():
    limit = RateLimit("runs", rate=1e-9, burst=1)
    for visitor in range(VISITORS_PER_SOURCE):
        limit.check(str(visitor))
    with pytest.raises(TooMany):
        limit.check("another")
    limit.check("pupil", Standing.PRESENT)


class Page:
    def __init__(self, visitor):
        self.visitor, self.is_open, self.frame = visitor, True, {}
        self.frames = SimpleNamespace(show=lambda fields, _large: self.frame.update(fields))

    def hang_up(self):
        self.is_open = False


def test_a_newcomer_gets_a_race_and_keeps_it_while_a_program_takes_the_rest(app, clock, monkeypatch):
    monkeypatch.setattr(race, "MAX_RACES", 2)
    monkeypatch.setattr(race, "Race", lambda *_: SimpleNamespace(is_over=False, finish=lambda announce: None))
    services = app.extensions["pentacade"]
    races, wanted = race.RaceList(services), race.Start(game="snake", lanes=["random", "person"])
    pages = {name: Page(name) for name in (*"abcde", "ada", "bob", "eve")}
    stay(services.clients, clock, "ada", "bob", "eve")
    for name in ("a", "b", "ada", "c", "d", "bob"):
        assert races.start(pages[name], wanted) is None
    assert [name for name, page in pages.items() if not page.is_open] == list("abcd")
    assert [races.start(pages[name], wanted)["code"] for name in ("e", "eve")] == ["full", "full"]
    races.of(pages["ada"]).is_over = True
    assert races.start(pages["eve"], wanted) is None


class Spell:
    """Training that goes on until it is stopped."""

    status, error, stored_steps, began = "training", None, 0, float("inf")
    has_ended = is_stopping = False

    def __init__(self, *_):
        pass

    def stop(self):
        self.has_ended = True

    abandon = stop


def test_a_newcomer_passes_a_programs_queue_in_the_lab(app, clock, monkeypatch):
    monkeypatch.setattr(lab, "MAX_RUNS", 1)
    monkeypatch.setattr("server.jobs.open_run.Training", Spell)
    services = app.extensions["pentacade"]
    place, pages = lab.Lab(services), [Page(name) for name in (*"abc", "ada")]
    services.closing.callback(place.close)
    stay(services.clients, clock, "ada")
    for page in pages:
        place.join(page)
        place.train(page.visitor, lab.Request("snake", "q-learning", {}, {}, 1), None)
    until(lambda: pages[-1].frame["status"] == "training")
    assert [(page.frame["status"], page.frame["ahead"]) for page in pages[:3]] == [
        ("waiting", ahead) for ahead in (2, 0, 1)
    ]


class EndlessWorker:
    """An arena's worker, and its channel, whose games never end."""

    def __enter__(self):
        return self

    def __exit__(self, *_):
        pass

    def open(self, _seconds):
        return SimpleNamespace(call=self._answer, close=lambda: None)

    def _answer(self, request, _seconds, **_):
        runtime.sleep(0.005)
        return {"finished": 0, "written": False} if request == "advance" else 0


def test_a_newcomers_run_passes_a_full_queue_and_the_host_cancels_and_deletes_any(app, clock, monkeypatch):
    monkeypatch.setattr(arena, "RUNS_AT_ONCE", 1)
    monkeypatch.setattr(arena, "MAX_UNDER_WAY", 3)
    monkeypatch.setattr(Pool, "dedicated", lambda *_: EndlessWorker())
    ada, host, *program = (app.test_client() for _ in range(5))
    for visitor in (ada, host, *program):
        visitor.get("/arena")
    runs = [f"{RUNS}/{visitor.post(RUNS, json=ORDER).json['id']}" for visitor in program]
    runs.append(own := f"{RUNS}/{ada.post(RUNS, json=ORDER).json['id']}")
    assert ada.get(own).json["waiting"]
    clock.now += STAY_SECONDS
    until(lambda: not ada.get(own).json["waiting"])
    states = [host.get(run).json for run in runs]
    assert [(each["running"], each["waiting"]) for each in states] == [
        (True, True),
        (False, False),
        (True, True),
        (True, False),
    ]
    assert "the arena was full" in states[1]["notice"]

    assert (host.post(f"{own}/cancel").status_code, host.get(RUNS).json) == (403, {"runs": []})
    assert host.get("/host?key=guessed").status_code == host.delete(runs[1]).status_code == 403
    host.get(f"/host?key={app.extensions['pentacade'].host_key.key}")
    assert len(host.get(RUNS).json["runs"]) == 4
    for run in (runs[2], own):
        assert host.post(f"{run}/cancel").status_code == 200
        until(lambda run=run: ada.get(run).json["notice"] == "Cancelled.")
        assert (host.delete(run).status_code, ada.get(run).status_code) == (200, 404)
    until(lambda: not host.get(runs[0]).json["waiting"])
    host.post(f"{runs[0]}/cancel")
    until(lambda: not host.get(runs[0]).json["running"])
