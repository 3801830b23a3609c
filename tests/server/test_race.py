import pytest
from hypothesis import given
from hypothesis import strategies as st

from ai.player import play_match
from ai.spec import choose
from games.registry import all_games, rules
from tests.support.damage import damaged_document
from tests.support.server import Server

SHORT_RACES = """
from games.registry import find_game
object.__setattr__(find_game("snake").race, "moves", 60)
"""
FAULTY = """
from pentacade import Agent

class Faulty(Agent):
    game = "snake"

    def decide(self, turn):
        raise RuntimeError("out of ideas")
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    agents = tmp_path_factory.mktemp("agents")
    (agents / "faulty.py").write_text(FAULTY)
    with Server(tmp_path_factory.mktemp("race"), agents=agents, prelude=SHORT_RACES) as server:
        yield server


@pytest.fixture
def race(server):
    visitor = server.visitor()
    visitor.get("/race/snake")
    socket = visitor.connect("/race")
    socket.do("speed", speed=2)
    yield socket
    socket.close()


def lanes(race):
    return [lane for name, lane in race.frame.items() if name.startswith("lane")]


def over(race):
    return race.until(lambda frame: frame["status"] == "over")


def test_a_new_race_opens_with_every_lane_though_one_looks_as_it_did(race):
    for _ in range(2):
        race.frames.clear()
        race.do("start", game="snake", lanes=["person", "hamiltonian"], seed=5)
        race.wait(lambda: race.frames and race.frame["status"] == "ready")
        (opening,) = (frame for frame in race.frames if "card" in frame)
        assert {"lane0", "lane1"} <= set(opening)


def test_agents_advance_move_for_move_and_play_the_arenas_game(race):
    specs = ["hamiltonian", "hamiltonian:shortcuts=true", "hamiltonian"]
    race.do("start", game="snake", lanes=specs, seed=5)
    assert over(race)["moves"] == 60
    for frame in race.frames:
        used = [lane["used"] for name, lane in frame.items() if name.startswith("lane")]
        assert all(frame["moves"] - 1 <= each <= frame["moves"] for each in used)
    snake = rules("snake")
    for spec, lane in zip(specs, lanes(race), strict=True):
        alone = play_match(snake, choose("snake", spec).create(), seed=5, max_moves=60)
        assert lane["position"] == snake.position(alone.state)
    assert race.frame["places"][0] == race.frame["places"][2]


def test_a_snake_that_dies_starts_again_and_its_best_run_counts(race):
    race.do("start", game="snake", lanes=["random", "hamiltonian"], board="Small", seed=1, endless=True)
    race.wait(
        lambda: race.frames and lanes(race)[0]["best"] > lanes(race)[0]["score"] and race.frame["moves"] > 60
    )
    race.do("finish")
    seen = [frame["lane0"] for frame in race.frames if "lane0" in frame]
    assert seen[-1]["run"] > 1
    assert seen[-1]["best"] >= max(lane["score"] for lane in seen)
    assert race.frame["status"] == "over"
    kept = {row["id"]: row for row in race.visitor.history()}
    for spec, lane in zip(["random", "hamiltonian"], lanes(race), strict=True):
        row = kept.pop(lane["record"])
        assert (row["score"], row["players"][0]["agents"], row["origin"]) == (lane["best"], [spec], "race")
    assert not kept


def test_a_race_with_a_person_waits_for_their_key_and_can_be_paused(race):
    race.do("start", game="2048", lanes=["person", "random"], seed=2)
    assert race.until(lambda frame: frame["status"] == "ready")["moves"] == 0
    assert lanes(race)[0]["position"] == lanes(race)[1]["position"]
    assert "has no key 'jump'" in race.call("key", key="jump", down=True)["error"]
    assert race.frame["status"] == "ready"
    for key in ("left", "down", "right", "up") * 2:
        race.do("key", key=key, down=True)
    race.until(lambda frame: frame["moves"] > 0)
    race.do("pause", on=True)
    race.until(lambda frame: frame["status"] == "paused")
    played = lanes(race)[0]["used"]
    assert played >= 6
    race.do("key", key="left", down=True)
    race.do("speed", speed=1)
    assert (race.frame["status"], lanes(race)[0]["used"]) == ("paused", played)


def test_a_persons_snake_moves_by_itself_and_restarts_on_a_key(race):
    race.do("start", game="snake", lanes=["hamiltonian", "person"], board="Small", endless=True)
    race.until(lambda frame: frame["status"] == "ready")
    race.do("key", key="up", down=True)
    race.wait(lambda: lanes(race)[1]["outcome"] == "loss")
    while lanes(race)[1]["run"] == 1:
        moves = race.frame["moves"]
        race.until(lambda frame, moves=moves: frame["moves"] > moves + 4)
        race.do("key", key="down", down=True)
    race.do("finish")
    by_hand = [row for row in race.visitor.history() if row["players"][0]["you"]]
    assert "loss" in [row["outcome"] for row in by_hand]
    assert {row["players"][0]["kind"] for row in by_hand} == {"assisted"}


def test_a_persons_lane_is_timed_by_their_page(race):
    race.do("start", game="snake", lanes=["person", "hamiltonian"])
    race.until(lambda frame: frame["status"] == "ready")
    race.do("key", key="up", down=True, seq=1, at=5000)
    race.wait(lambda: lanes(race)[0]["late"])
    race.do("key", key="left", down=True, seq=2, at=5130)
    race.do("clock", at=5250)
    race.do("pause", on=True)
    assert (race.frame["status"], race.frame["input"]) == ("paused", 2)
    assert (lanes(race)[0]["used"], lanes(race)[0]["action"], lanes(race)[0]["late"]) == (2, "left", False)


def test_a_users_agent_that_fails_leaves_the_others_racing(race):
    race.do("start", game="snake", lanes=["faulty", "hamiltonian"])
    over(race)
    failed, finished = lanes(race)
    assert "out of ideas" in failed["fault"]
    assert (finished["used"], race.frame["places"]) == (60, [None, 1])


@pytest.mark.parametrize("game", [game for game in all_games() if game.race], ids=lambda game: game.name)
def test_every_line_up_and_board_on_offer_exists(game, race):
    for spec in game.race.agents:
        choose(game.name, spec)
    for board in game.race.boards:
        race.do("start", game=game.name, lanes=["random", "random"], board=board)
        race.until(lambda frame: frame["moves"] == 0)
        race.until(lambda frame: frame["moves"] > 0)


@pytest.mark.parametrize(
    ("wish", "cause"),
    [
        ({"game": "ultimate"}, "has no race"),
        ({"lanes": ["random"]}, "at least 2"),
        ({"lanes": ["random"] * 5}, "at most 4"),
        ({"lanes": ["person", "person"]}, "only one lane"),
        ({"lanes": ["random", "oracle"]}, "no agent 'oracle'"),
        ({"board": "Round"}, "no board 'Round'"),
        ({"handling": {"colour": 1}}, "no preference 'colour'"),
    ],
)
def test_a_bad_start_leaves_the_race_running(race, wish, cause):
    good = {"game": "snake", "lanes": ["hamiltonian", "random"]}
    race.do("start", **good)
    assert cause in race.call("start", **good | wish)["error"]
    assert over(race)["moves"] == 60


@pytest.mark.hypothesis
def test_damaged_events_never_fail_the_server(server, race):
    events = {
        "start": {
            "game": "snake",
            "lanes": ["person", "random"],
            "board": "Small",
            "seed": 1,
            "handling": {},
        },
        "key": {"key": "up", "down": True},
        "speed": {"speed": 1},
        "pause": {"on": True},
        "ack": {"n": 1},
    }

    @given(st.sampled_from(list(events)), st.data())
    def send(event, data):
        assert "failed to handle" not in race.call(event, data.draw(damaged_document(events[event]))).get(
            "error", ""
        )

    send()
    assert "A background task failed" not in server.log


def test_a_person_and_an_agent_have_one_budget(race):
    race.do("start", game="snake", lanes=["hamiltonian", "person"])
    budget = race.until(lambda frame: frame["status"] == "ready")["card"]["budget"]
    race.do("key", key="up", down=True)
    over(race)
    assert [lane["used"] for lane in lanes(race)] == [budget, budget] == [5, 5]


def test_a_run_counts_for_the_score_that_it_ends_on(race):
    race.do(
        "start", game="pacman", lanes=["random", "person"], seed=1, endless=True, board="Classroom, hunted"
    )
    race.until(lambda frame: frame["status"] == "ready")
    race.do("key", key="left", down=True)
    race.wait(lambda: lanes(race)[1]["outcome"] == "loss")
    peak = max(frame["lane1"]["score"] for frame in race.frames if "lane1" in frame)
    assert lanes(race)[1]["best"] == lanes(race)[1]["score"] < peak
