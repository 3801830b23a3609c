import pytest

from ai.player import play_match
from ai.spec import choose
from games.match import opening
from games.registry import all_games, rules
from tests.support.playing import as_json, match_of, move, state_of
from tests.support.server import Refused
from tests.support.variants import movers_of

GAMES = pytest.mark.parametrize("game", all_games(), ids=lambda game: game.name)


def against_random(game):
    return {"opponent": "random"} if game.opponent else {}


@GAMES
def test_a_seed_gives_the_same_game_as_in_the_arena(visitor, game):
    seat = visitor.play(game.name, seed=7, agent="random", ai=True, **against_random(game))
    seat.do("speed", speed=16)
    seat.until(lambda frame: frame["index"] >= 3)
    seat.do("speed", speed="turbo")
    seat.do("pause", on=True)
    seat.do("pause", on=False)
    played = match_of(visitor, seat.finish())

    agents = [choose(game.name, "random").create() for _ in game.rules.seats]
    start = opening(game.rules, 7, **game.page_settings)
    assert played.start == start
    if not game.rules.simultaneous:  # In real time, their order depends on how long each agent thinks.
        assert played.actions == play_match(game.rules, *agents, seed=7, start=start).actions
    assert seat.frame["position"] == as_json(game.rules.position(played.state))


@GAMES
def test_insight_comes_before_the_move_that_it_explains(visitor, game):
    seat = visitor.play(game.name, seed=3, agent="random", **against_random(game))
    seat.do("speed", speed=0.25)
    seat.emit("switch", {"on": True})
    seat.do("pause", on=True)
    thought = seat.until(lambda frame: frame["thought"] and frame["thought"]["seat"] == 0)["thought"]
    assert (thought["index"], seat.frame["index"], thought["agent"]) == (0, 0, "random")
    assert thought["insight"]["plan"] == [thought["action"]]
    seat.do("step")
    after = seat.until(lambda frame: frame["index"] == 1)
    assert (after["action"], after["status"]) == (thought["action"], "paused")


def test_a_key_moves_and_its_frame_names_it(visitor):
    seat = visitor.play("2048", seed=1)
    key = rules("2048").actions(state_of(seat))[0]
    seat.press(key)
    assert (seat.frame["moves"], seat.frame["input"], seat.frame["action"]) == (1, 1, key)
    assert seat.frame["effects"]["slides"]
    assert [frame["index"] for frame in seat.frames] == [0, 1]


def test_the_switch_carries_on_from_the_same_position_and_hands_it_back(visitor):
    seat = visitor.play("2048", agent="random")
    move(seat, 3)
    assert seat.room["kind"] == "human"
    seat.do("switch", on=True)
    seat.until(lambda frame: frame["index"] >= 5)
    assert "the AI has your seat" in seat.call("key", key="up", down=True)["error"]
    seat.do("switch", on=False)
    handed_back = seat.frame["index"]
    move(seat, 2)
    movers = movers_of(match_of(visitor, seat.finish()))
    assert movers[: handed_back + 3] == ["person"] * 3 + ["random"] * (handed_back - 3) + ["person"] * 2 + [
        "random"
    ]


def test_a_real_time_game_waits_for_a_key_and_counts_down_when_handed_back(visitor):
    seat = visitor.play("pacman", agent="random")
    assert seat.frame["status"] == "ready"
    seat.do("speed", speed=0.25)
    seat.do("switch", on=True)
    seat.until(lambda frame: frame["index"] >= 1)
    seat.do("switch", on=False)
    assert (seat.frame["status"], seat.frame["countdown"]) == ("countdown", 3)
    index = seat.frame["index"]
    assert seat.until(lambda frame: frame.get("countdown") != 3)["index"] == index
    seat.press("left")
    seat.until(lambda frame: frame["status"] == "running" and frame["index"] > index)


def test_a_pause_stops_the_clock(visitor):
    paused, running = (visitor.play("snake", settings={"width": "60", "height": 60}) for _ in range(2))
    for seat in (paused, running):
        seat.press("up")
    paused.do("pause", on=True)
    index = paused.frame["index"]
    running.until(lambda frame: frame["index"] >= index + 3)
    paused.do("release")
    assert (paused.frame["status"], paused.frame["index"]) == ("paused", index)


def test_a_tetris_piece_is_seen_to_move_into_place_even_from_mid_fall(visitor):
    seat = visitor.play("tetris", seed=2, agent="random")
    seat.press("left")
    seat.press("left")
    seat.do("speed", speed=0.25)
    seat.do("switch", on=True)
    seat.until(lambda frame: frame["index"] >= 2)
    assert any("keys" in frame["view"] for frame in seat.frames)
    match_of(visitor, seat.finish())


def test_the_opponent_answers_and_the_person_picks_a_side(visitor):
    seat = visitor.play("tictactoe", opponent="alphabeta", seat=1)
    seat.do("speed", speed=16)
    seat.until(lambda frame: frame["index"] == 1)
    move(seat, 9)
    assert seat.frame["winner"] == "X"
    seat.wait(lambda: seat.room["replay"])
    assert seat.room["tally"] == {"wins": [1, 0], "draws": 0}
    assert visitor.get("/app/history").json()["games"][0]["outcome"] == "loss"


@pytest.mark.parametrize(
    ("event", "fields", "cause"),
    [
        ("act", {"action": 9}, "action 9 is not legal"),
        ("act", {"action": True}, "action True is not legal"),
        ("key", {"key": "up", "down": True}, "has no key 'up'"),
        ("agent", {"spec": "nobody"}, "has no agent 'nobody'"),
        ("agent", {"spec": "mcts:simulations=-1"}, "mcts.simulations"),
        ("opponent", {"spec": "/etc/passwd"}, "has no agent"),
        ("speed", {"speed": 3}, "speed should be one of"),
        ("seek", {"index": 5}, "move 5 is outside this game"),
        ("restart", {"settings": {"size": 4}}, "settings.size: unknown name"),
        ("restart", {"seed": -1}, "restart.seed"),
        ("restart", {"position": "missing"}, "no stored position"),
        ("configure", {"preferences": {"x": 1}}, "no preference 'x'"),
        ("thinking", {}, "a game that is over"),
        ("switch", {"on": "yes"}, "switch.on"),
        ("teleport", {}, "unknown event 'teleport'"),
    ],
)
def test_a_bad_event_is_refused_and_changes_nothing(visitor, event, fields, cause):
    seat = visitor.play("tictactoe", opponent="person")
    move(seat)
    seat.do("release")
    frame, room = seat.frame, seat.room
    assert cause in seat.call(event, fields)["error"]
    assert cause in seat.events["refused"][0]["error"]
    again = visitor.join(**seat.ticket)
    assert (again.frame["position"], again.frame["status"], again.room["agent"]) == (
        frame["position"],
        "running",
        room["agent"],
    )


def test_restart_keeps_the_settings_unless_given_others(visitor):
    seat = visitor.play("snake", settings={"width": 6, "height": 8}, seed=5)
    assert seat.room["seed"] == 5
    seat.do("restart")
    assert (seat.frame["position"]["width"], seat.room["seed"], seat.room["kind"]) == (6, None, "human")
    seat.do("restart", settings={"height": 9})
    assert (seat.frame["position"]["width"], seat.frame["position"]["height"]) == (20, 9)


def test_a_spectator_follows_but_neither_acts_nor_learns_a_secret(visitor, arcade):
    seat = visitor.play("2048")
    spectator = arcade.visitor().join(seat.room["id"])
    move(seat, 2)
    assert spectator.until(lambda frame: frame["index"] == 2)["position"] == seat.frame["position"]
    for event, fields in [("key", {"key": "up", "down": True}), ("switch", {"on": True}), ("restart", {})]:
        assert spectator.call(event, fields) == {"error": "you are only watching this game"}
    assert seat.room["spectators"] == 1
    assert (spectator.room["role"], spectator.room["seed"]) == ("spectator", None)
    assert (
        seat.ticket["token"]
        not in str(spectator.events) + arcade.visitor().get(f"/watch/{seat.room['id']}").text
    )


def test_a_connection_needs_a_room_and_its_own_token(visitor):
    mine, other = visitor.open_room("2048"), visitor.open_room("2048")
    for room, token, code in [("nowhere", None, "unknown-room"), (mine["room"], other["token"], "bad-token")]:
        with pytest.raises(Refused) as refusal:
            visitor.join(room, token)
        assert refusal.value.code == code


def test_a_second_tab_takes_the_seat_and_the_first_only_watches(visitor):
    first = visitor.play("2048")
    second = visitor.join(**first.ticket)
    first.wait(lambda: first.events["displaced"] and first.room["role"] == "spectator")
    assert "only watching" in first.call("key", key="up", down=True)["error"]
    first.close()
    move(second)
    assert second.frame["index"] == 1


def test_a_dropped_connection_resumes_paused(visitor):
    seat = visitor.play("snake", settings={"width": 60, "height": 60})
    spectator = visitor.join(seat.room["id"])
    seat.press("up")
    seat.until(lambda frame: frame["index"] >= 1)
    seat.close()
    left_at = spectator.until(lambda frame: frame["status"] == "paused")
    again = visitor.join(**seat.ticket)
    assert (again.frame["status"], again.frame["position"]) == ("paused", left_at["position"])


def test_resume_finds_the_game_played_by_hand_that_no_tab_has_open(visitor, arcade):
    by_hand = visitor.play("2048", agent="random")
    move(by_hand, 2)
    assert visitor.open_room("2048", resume=True) != by_hand.ticket
    by_hand.do("speed", speed=0.25)
    by_hand.do("switch", on=True)
    watched = visitor.play("2048", agent="random", ai=True)
    watched.until(lambda frame: frame["index"] >= 1)
    for seat in (by_hand, watched):
        spectator = visitor.join(seat.room["id"])
        seat.close()
        spectator.wait(lambda spectator=spectator: not spectator.events["room"][-1]["attended"])
    assert arcade.visitor().open_room("2048", resume=True) != by_hand.ticket
    resumed = visitor.play("2048", resume=True)
    assert (resumed.ticket, resumed.room["ai"]) == (by_hand.ticket, False)


def test_nobody_is_sent_insight_while_nobody_looks(visitor):
    seat = visitor.play("2048", agent="random")
    seat.do("explain", on=False)
    seat.finish()
    assert not any(frame.get("thought") for frame in seat.frames)


def test_the_lobby_is_shared_and_runs_only_while_someone_looks(visitor, arcade):
    games = [each["game"] for each in visitor.get("/app/lobby").json()["cabinets"]]
    assert games == [game.name for game in all_games() if not game.cabinet]
    viewer = visitor.connect("/lobby")
    viewer.until(lambda frame: frame.get("tictactoe", {}).get("index") == 2)
    viewer.close()
    clock = visitor.play("tictactoe", opponent="random", agent="random", ai=True)
    clock.until(lambda frame: frame["index"] >= 5)
    later = arcade.visitor().connect("/lobby").until(lambda frame: frame.keys() >= set(games))
    assert later["tictactoe"]["index"] in (2, 3, 4)
