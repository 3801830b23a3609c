import pytest

from games.engine import display
from games.engine.events import (
    Act,
    Answered,
    Attend,
    Dismiss,
    Event,
    Failed,
    Key,
    Pause,
    Regulate,
    SetSpeed,
    Switch,
)
from games.engine.live_game import Answer, Seat
from games.match import advance
from tests.support.engine import ADA, Rig
from tests.support.pacman import classroom
from tests.support.tetris import guideline


def batch_for(rig, request):
    state, actions = request.state, []
    while len(actions) < min(request.moves, 30):
        actions.append(rig.rules.actions(state)[0])
        state = advance(rig.rules, state, actions[-1], rig.match.seed)
    return actions


def in_turbo():
    rig = Rig("2048")
    rig.send(SetSpeed(ADA, "turbo"), Switch(ADA, True))
    return rig


def test_pacmans_first_key_is_his_first_move():
    rig = Rig("pacman", start=classroom("%%%%%%", "%P...%", "%%%%%%"))
    rig.wait(5000)
    rig.tap("right")
    rig.until(lambda: rig.status == "over")
    assert (rig.match.state.score, rig.match.actions) == (527, ["right"] * 3)


def test_a_game_is_the_same_however_often_the_engine_is_woken():
    games = []
    for interval in (1, 7, 50):
        rig = Rig("tetris", start=guideline(lines=90))
        rig.send(Key(ADA, "left", True))
        for rig.tick in range(0, 7001, interval):
            rig.send(Event())
        games.append((rig.match.actions, display.view(rig.live, rig.tick)))
    assert games[0] == games[1] == games[2]
    assert len(games[0][0]) > 2


def test_a_held_key_acts_until_it_comes_up():
    tetris, pacman = Rig("tetris"), Rig("pacman")
    for rig in (tetris, pacman):
        rig.send(Key(ADA, "left", True))
    assert (len(tetris.live.driver.shifts), pacman.live.driver.held) == (1, ("left",))
    for rig in (tetris, pacman):
        rig.send(Key(ADA, "left", False))
    assert (tetris.live.driver.shifts, pacman.live.driver.held) == ((), ())


def test_a_stalled_server_does_not_play_a_person_into_a_wall():
    rig = Rig("snake")
    rig.tap("up")
    rig.tick += 60_000
    rig.send(Event())
    assert (rig.match.index, rig.status) == (1, "running")


def test_a_real_time_game_counts_down_when_it_is_handed_back_and_waits_when_its_player_returns():
    rig = Rig("snake")
    rig.send(Switch(ADA, True))
    rig.until(lambda: rig.match.index == 1)
    rig.send(Switch(ADA, False))
    counted = []
    while rig.status == "countdown":
        counted.append(display.countdown(rig.live, rig.tick))
        rig.wait(700)
    assert (counted, rig.match.index) == ([3, 2, 1], 1)
    rig.send(Attend(False), Attend(True))
    rig.wait(60_000)
    assert (rig.status, rig.match.index) == ("paused", 1)


@pytest.mark.parametrize(("speed", "moves"), [(0.25, 2), (1, 10), (4, 40)])
def test_an_agent_moves_at_the_chosen_speed(speed, moves):
    rig = Rig("2048")
    rig.send(SetSpeed(ADA, speed), Switch(ADA, True))
    rig.wait(10 * rig.live.driver.pace(rig.match.state))
    assert rig.match.index == moves


def test_a_pause_waits_for_a_batch_and_drops_none_of_its_moves():
    rig = in_turbo()
    rig.until(lambda: rig.match.index == 1)
    rig.send(Pause(ADA, True))
    assert rig.status == "running"
    batch = batch_for(rig, rig.requests[-1])
    rig.answer(rig.requests[-1], *batch)
    rig.until(lambda: rig.status == "paused")
    rig.send(Pause(ADA, False))
    rig.until(lambda: rig.requests[-1].state.moves > 1)
    assert (rig.match.actions[1:], rig.requests[-1].follows) == (batch, True)


def test_no_move_is_made_at_the_index_where_a_game_is_held():
    rig = in_turbo()
    rig.send(Regulate(None, hold_at=10))
    rig.until(lambda: rig.match.index == 1)
    rig.answer(rig.requests[-1], *batch_for(rig, rig.requests[-1]))
    rig.wait(60_000)
    rig.send(Switch(ADA, False), Act(ADA, rig.rules.actions(rig.match.state)[0]))
    rig.tap("left", "right")
    assert rig.match.index == 10


@pytest.mark.parametrize(
    ("reply", "notice"),
    [
        (lambda key: Failed(key, "champion crashed"), "champion crashed."),
        (lambda key: Answered(key, Answer(("sideways",), "champion")), "champion failed: action 'sideways'"),
        (lambda key: Answered(key, Answer((), "champion")), "champion answered with 0 moves."),
        (lambda key: Answered(key, Answer(("left", "up"), "champion")), "champion answered with 2 moves."),
    ],
)
def test_an_agent_that_fails_gives_the_seat_back_and_says_why(reply, notice):
    rig = Rig("2048")
    rig.send(Switch(ADA, True))
    rig.send(reply(rig.requests[-1].id))
    assert rig.live.notice.startswith(notice)
    assert (rig.live.seats, rig.match.index, rig.effects[-1]) == ((Seat(ADA),), 0, Dismiss(0))


def test_an_opponent_that_fails_is_asked_again_on_play():
    rig = Rig("tictactoe")
    rig.send(Act(ADA, 4))
    rig.send(Failed(rig.requests[-1].id, "medium crashed"))
    rig.wait(60_000)
    assert (rig.status, len(rig.requests)) == ("paused", 1)
    rig.send(Pause(ADA, False))
    rig.until(lambda: rig.match.index == 2)
    assert rig.live.notice is None


def test_an_agent_that_goes_nowhere_is_stopped():
    rig = Rig("pacman", start=classroom("%%%%%%", "%P  .%", "%%%%%%"))
    rig.send(Switch(ADA, True))
    rig.until(lambda: rig.live.notice)
    assert rig.match.index == rig.rules.idle_limit(rig.match.state)
    assert "without progress" in rig.live.notice
