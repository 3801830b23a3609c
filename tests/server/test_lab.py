import shutil
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ai.folders import saved_weights_folder
from ai.spec import saved_weights
from ai.training.request import Request
from ai.training.weights import load_weights
from games.errors import InputError
from server.jobs.curve import Curve
from server.storage import lab_runs
from server.storage.database import Database
from server.storage.host_key import HostKey
from server.storage.saved_weights import SavedWeights, checked_name
from server.web.lab import nearest_board
from tests.support.command import ROOT
from tests.support.damage import damaged_document
from tests.support.server import Server, wait_for

BASIC = {"game": "snake", "agent": "q-learning", "parameters": {"sensors": "basic"}, "seed": 1}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("lab")) as server:
        yield server


@pytest.fixture
def lab(server):
    visitor = server.visitor()
    visitor.get("/lab")
    socket = visitor.connect("/lab")
    yield socket
    socket.call("stop")
    socket.close()


def latest(lab, field):
    return next((frame[field] for frame in reversed(lab.frames) if frame.get(field)), None)


def test_it_learns_plays_pauses_and_saves_an_agent(server, lab):
    lab.do("train", **BASIC, pace=200)
    lab.wait(lambda: latest(lab, "curve") and latest(lab, "thought"))
    assert len(latest(lab, "thought")["insight"]["candidates"]) == 3
    assert lab.frame["steps"] < 200 * 200
    first = latest(lab, "curve")[0][1]

    lab.do("pace", pace=None)
    lab.wait(lambda: latest(lab, "curve")[-1][1] > first + 10)
    lab.do("pause", on=True)
    assert lab.do("save", name=" Zoë 1 ")["spec"] == "q-learning:weights=Zoë 1"
    saved = load_weights(server.data / "weights/snake/q-learning/Zoë 1.npz", "snake", "q-learning")
    shown = len(lab.frames)
    lab.wait(lambda: len(lab.frames) > shown + 5)
    assert (lab.frame["status"], lab.frame["steps"]) == ("paused", saved.header.steps)
    assert "is taken" in lab.call("save", name="ZOË 1")["error"]
    lab.do("pause", on=False)
    lab.until(lambda frame: frame["steps"] > saved.header.steps)

    reloaded = lab.visitor.connect("/lab")
    assert reloaded.until(lambda frame: True)["card"]["parameters"]["sensors"] == "basic"
    lab.do("stop")
    assert lab.do("save", name="after stopping")["spec"] == "q-learning:weights=after stopping"
    seat = server.visitor().play("snake", agent="q-learning:weights=Zoë 1", ai=True, seed=1)
    seat.until(lambda frame: frame["score"] >= 1 and "stand_ins" not in frame)


def test_a_run_outlasts_a_new_one_its_page_and_the_server_and_ends_each_spell_in_time(tmp_path):
    prelude = "import server.jobs.training as lab; lab.MAX_TRAINING_SECONDS = 0.05"
    with Server(tmp_path, prelude=prelude) as server:
        (visitor := server.visitor()).get("/lab")
        lab = visitor.connect("/lab")
        lab.do("train", **BASIC)
        first = lab.until(lambda frame: frame["status"] == "finished")
        lab.do("train", **BASIC, pace=20)
        steps = lab.until(lambda frame: frame["card"] != first["card"] and frame["steps"] > 4)["steps"]
        lab.close()
        assert server.stop() == 0
        server.start()

        second, earlier = visitor.get("/app/lab").json()["runs"]
        assert (second["steps"] >= steps, second["running"]) == (True, False)
        assert (earlier["steps"], earlier["curve"]) == (first["steps"], first["curve"])
        lab = visitor.connect("/lab")
        assert lab.until(lambda frame: frame.get("scene"))["card"]["id"] == second["id"]
        lab.do("open", run=earlier["id"])
        lab.do("continue", pace=None)
        later = lab.until(lambda frame: frame["status"] == "finished")
        assert later["curve"][: len(first["curve"])] == first["curve"]
        (path := tmp_path / "got.npz").write_bytes(
            visitor.get(f"/app/lab/weights/{lab.do('save', name='later')['id']}").content
        )
        assert load_weights(path, "snake", "q-learning").header.steps == later["steps"] > first["steps"]


def test_only_the_owner_or_the_host_stops_or_deletes(server, lab):
    lab.do("train", **BASIC, pace=100)
    run = f"/app/lab/runs/{lab.until(lambda frame: frame['stored_steps'])['card']['id']}"
    weights = f"/app/lab/weights/{lab.do('save', name='mine')['id']}"
    other = server.visitor()
    assert other.get("/host?key=guess").status_code == 403
    assert (kept := other.get("/app/lab").json())["runs"] == kept["others"] == []
    assert "only whoever" in other.connect("/lab").call("open", run=lab.frame["card"]["id"])["error"]
    for refused in (other.post(f"{run}/stop"), other.delete(run), other.delete(weights)):
        assert refused.status_code == 403

    other.get(server.host_link)
    assert other.get("/app/lab").json()["others"][0]["running"]
    assert other.post(f"{run}/stop").ok
    lab.until(lambda frame: frame["status"] == "stopped")
    assert other.delete(weights).ok
    assert "mine" not in other.get("/api/v1/games").text.split('"')
    assert lab.do("save", name="mine")
    assert lab.visitor.delete(run).ok
    lab.until(lambda frame: frame["status"] == "idle")
    assert lab.visitor.get("/app/lab").json()["runs"] == []
    wait_for(lambda: not [worker for worker in server.workers() if "ai.training.lab" in worker.cmdline()])


def test_runs_take_turns_and_a_client_without_a_cookie_gives_way(tmp_path):
    with Server(tmp_path, prelude="import server.jobs.lab as lab; lab.MAX_RUNS = 2") as server:
        greedy = [server.visitor().connect("/lab") for _ in range(3)]
        for lab in greedy:
            lab.do("train", **BASIC, pace=1)
        assert greedy[2].frame["status"] == "waiting"
        (pupil := server.visitor()).get("/lab")
        lab = pupil.connect("/lab")
        lab.do("train", **BASIC, pace=1)
        lab.until(lambda frame: frame["stored_steps"])
        assert greedy[0].until(lambda frame: frame["status"] == "waiting" and frame["ahead"])["ahead"] == 1
        lab.close()
        greedy[2].until(lambda frame: frame["status"] == "warming")
        assert [run["running"] for run in pupil.get("/app/lab").json()["runs"]] == [False]


def test_released_files_are_taken_in_and_every_server_s_folder_follows_the_database(tmp_path, database_place):
    def names(data):
        return list(saved_weights(tmp_path / data, "tetris", "champion"))

    folder = saved_weights_folder(tmp_path / "a", "tetris", "champion")
    folder.mkdir(parents=True)
    data = shutil.copy(ROOT / "ai/tetris/research.npz", folder / "Old.npz").read_bytes()
    (folder / "damaged.npz").write_text("not weights")
    with closing(Database(database_place)) as database:
        first, second = SavedWeights(database, tmp_path / "a"), SavedWeights(database, tmp_path / "b")
        first.sync()
        with pytest.raises(InputError, match="is taken"):
            second.save("ada", "tetris", "champion", "OLD", {}, b"other")
        assert saved_weights(tmp_path / "b", "tetris", "champion")["Old"].read_bytes() == data
        (old,) = second.all()
        assert nearest_board("tetris", old.settings | {"height": 20}) == "Research, 10 rows"

        second.delete(old)
        first.sync()
        assert (names("a"), names("b")) == (["damaged"], [])
        (folder / "Old.npz").write_bytes(data)
        first.sync()
        second.sync()
        assert names("b") == ["Old"]


def test_a_host_s_key_is_good_on_every_server_until_its_own_stops(database_place):
    with closing(Database(database_place)) as database:
        first, second = HostKey(database), HostKey(database)
        assert (first.accepts(first.key), second.accepts(first.key)) == (True, database.is_shared)
        first.close()
        assert not any(map(second.accepts, (first.key, "")))


def test_a_full_lab_forgets_the_runs_that_trained_least(database_place, monkeypatch):
    def fill(connection):
        for seconds in (900, 1, 60):
            run = lab_runs.LabRun(
                visitor="v", request=Request("snake", "q-learning", {}, {}, 1), seconds=seconds
            )
            lab_runs.save_run(connection, run, lab_runs.RunFiles(b"12345", b"12345"))
        lab_runs.make_room(connection)
        return {run.seconds for run in lab_runs.runs_of(connection, "v")}

    monkeypatch.setattr(lab_runs, "MAX_BYTES", 25)
    with closing(Database(database_place)) as database:
        assert database.run(fill) == {900, 60}


@pytest.mark.parametrize(
    ("wish", "cause"),
    [
        ({"agent": "hamiltonian"}, "no agent 'hamiltonian' that learns"),
        ({"game": "2048", "agent": "champion", "parameters": {}}, "too long to watch"),
        ({"parameters": {"discount": 2}}, "q-learning.discount"),
        ({"settings": {"width": 1000}}, "settings.width"),
        ({"pace": 0}, "pace"),
    ],
)
def test_a_bad_request_names_its_cause(lab, wish, cause):
    assert cause in lab.call("train", **BASIC | wish)["error"]


@pytest.mark.hypothesis
def test_damaged_events_never_fail_the_server(server, lab):
    events = {
        "train": {**BASIC, "agent": "nobody", "settings": {"width": 10}, "pace": 1},
        "save": {"name": "a"},
        "pace": {"pace": 1},
        "pause": {"on": True},
        "open": {"run": "ab"},
        "continue": {"pace": 1},
    }

    @given(st.sampled_from(list(events)), st.data())
    def send(event, data):
        assert "failed to handle" not in lab.call(event, data.draw(damaged_document(events[event])))["error"]

    send()
    assert "A background task failed" not in server.log


@pytest.mark.parametrize("name", ["", "../up", "a/b", "a.b", "a,b", "<b>", "=1+1", "NUL", "x" * 41])
def test_a_name_can_never_be_a_path_or_break_a_spec(name):
    with pytest.raises(InputError, match="cannot be a name"):
        checked_name(name)


def test_a_curve_stays_small_and_averages_what_it_merges():
    curve = Curve([])
    for steps in range(1000, 1030, 10):
        curve.add(steps, steps)
    assert curve.points == [(1020, 1010)]
    for steps in range(2000, 2_000_000, 1000):
        curve.add(steps, 1)
    assert len(curve.points) < 300
