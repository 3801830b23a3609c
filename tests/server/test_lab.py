import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ai.training.weights import load_weights
from games.errors import InputError
from server.jobs.curve import Curve
from server.storage.saved_weights import SavedWeights
from server.web.lab import MAX_RUNS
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


def test_it_learns_plays_pauses_and_saves_an_agent_that_outlives_the_server(server, lab, tmp_path):
    lab.do("train", **BASIC, pace=200)
    lab.wait(lambda: latest(lab, "curve") and latest(lab, "thought"))
    assert len(latest(lab, "thought")["insight"]["candidates"]) == 3
    assert lab.frame["steps"] < 200 * 200
    first = latest(lab, "curve")[0][1]

    lab.do("pace", pace=None)
    lab.wait(lambda: latest(lab, "curve")[-1][1] > first + 10)
    lab.do("pause", on=True)
    assert lab.do("save", name=" Zoë 1 ") == {"spec": "q-learning:weights=Zoë 1"}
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

    shutil.copytree(server.data / "weights", tmp_path / "data/weights")
    with Server(tmp_path) as another:
        seat = another.visitor().play("snake", agent="q-learning:weights=Zoë 1", ai=True, seed=1)
        seat.until(lambda frame: frame["score"] >= 1 and "stand_ins" not in frame)


def test_runs_are_bounded_in_number_and_their_workers_end_with_them(server):
    labs = [server.visitor().connect("/lab") for _ in range(MAX_RUNS + 1)]
    for lab in labs[:-1]:
        lab.do("train", **BASIC, pace=1)
    assert f"room for {MAX_RUNS} runs" in labs[-1].call("train", **BASIC)["error"]
    assert "no run" in labs[-1].call("stop")["error"]
    for lab in labs[:-1]:
        lab.do("stop")
    wait_for(lambda: not [worker for worker in server.workers() if "ai.training.lab" in worker.cmdline()])


def test_a_run_ends_when_its_time_is_up_and_can_still_be_saved(tmp_path):
    prelude = "import server.jobs.training as lab; lab.MAX_TRAINING_SECONDS = 0.05"
    with Server(tmp_path, prelude=prelude) as server:
        lab = server.visitor().connect("/lab")
        lab.do("train", **BASIC)
        lab.until(lambda frame: frame["status"] == "finished")
        assert lab.do("save", name="brief") == {"spec": "q-learning:weights=brief"}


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


def test_damaged_events_never_fail_the_server(server, lab):
    events = {
        "train": {**BASIC, "agent": "nobody", "settings": {"width": 10}, "pace": 1},
        "save": {"name": "a"},
        "pace": {"pace": 1},
        "pause": {"on": True},
    }

    @given(st.sampled_from(list(events)), st.data())
    def send(event, data):
        assert "failed to handle" not in lab.call(event, data.draw(damaged_document(events[event])))["error"]

    send()
    assert "A background task failed" not in server.log


@pytest.mark.parametrize("name", ["", "../up", "a/b", "a.b", "a,b", "<b>", "=1+1", "NUL", "x" * 41])
def test_a_name_can_never_be_a_path_or_break_a_spec(tmp_path, name):
    with (
        pytest.raises(InputError, match="cannot be a name"),
        SavedWeights(tmp_path).reserve("snake", "q-learning", name),
    ):
        pass


def test_a_curve_stays_small_and_averages_what_it_merges():
    curve = Curve()
    for steps in range(1000, 1030, 10):
        curve.add(steps, steps)
    assert curve.points == [[1020, 1010]]
    for steps in range(2000, 2_000_000, 1000):
        curve.add(steps, 1)
    assert len(curve.points) < 300
