from itertools import pairwise

import pytest

from games.engine.events import (
    Act,
    DeleteLine,
    Finished,
    Hint,
    MakeMainLine,
    Pause,
    Seek,
    SetSpeed,
    StepBack,
    StepForward,
    Switch,
)
from games.engine.live_game import Seat
from games.errors import InputError
from games.registry import MODULES, rules
from tests.support.engine import ADA, Rig, agent_seat
from tests.support.pacman import classroom
from tests.support.variants import movers_of, random_match

every_game = pytest.mark.parametrize("game", MODULES)


def played_by_the_ai(game, moves=4):
    rig = Rig(game)
    rig.send(Switch(ADA, True))
    rig.until(lambda: rig.match.index == moves)
    rig.send(Pause(ADA, True))
    return rig


def move_by_hand(rig):
    before = rig.match.index
    if not rig.live.driver.realtime:
        rig.send(Act(ADA, rig.rules.actions(rig.match.state)[-1]))
    else:
        rig.tap("drop" if "drop" in rig.live.driver.keys else "down")
    rig.until(lambda: rig.match.index > before)


@every_game
@pytest.mark.parametrize("switch", [True, False])
@pytest.mark.parametrize("speed", [1, 16, "turbo"])
def test_play_after_looking_back_plays_the_recording(game, switch, speed):
    rig = played_by_the_ai(game)
    lines, end = rig.match.lines, rig.match.state
    rig.send(Switch(ADA, False) if not switch else Pause(ADA, True), SetSpeed(ADA, speed), Seek(ADA, 0))
    rig.send(Pause(ADA, False))
    assert rig.status == "playback"
    rig.wait(60_000)
    assert (rig.status, rig.match.state) == ("paused", end)
    assert rig.match.lines is lines


def test_pacman_paused_at_move_31_still_has_31_moves_after_play():
    rig = Rig("pacman")
    rig.tap("left")
    rig.until(lambda: rig.match.index == 31)
    rig.send(Pause(ADA, True), Seek(ADA, 0), Pause(ADA, False))
    rig.wait(60_000)
    assert (rig.match.index, [line.length for line in rig.match.lines.values()]) == (31, [31])


@every_game
def test_playing_a_finished_game_back_does_not_finish_it_again(game):
    match = random_match(rules(game), 0, 20_000)
    rig = Rig(game, match=match.seek(max(match.index - 20, 0)))
    rig.send(Pause(ADA, False))
    rig.until(lambda: rig.status == "over")
    assert (rig.match.lines, rig.effects) == (match.lines, [])


@pytest.mark.parametrize("moves", [50, 500, 1500])
def test_each_speed_plays_a_recording_faster_than_the_one_below(moves):
    rig = Rig("pacman", start=classroom("%%%%%%", "%P  .%", "%%%%%%"))
    rig.tap("left")
    rig.until(lambda: rig.match.index == moves)
    durations = []
    for speed in (4, 8, 16, "turbo"):
        rig.send(Seek(ADA, 0), SetSpeed(ADA, speed), Pause(ADA, False))
        began = rig.tick
        rig.until(lambda: rig.match.at_end)
        durations.append(rig.tick - began)
    assert all(slower > 1.5 * faster for slower, faster in pairwise(durations))


@every_game
def test_a_move_from_an_earlier_point_starts_a_variation(game):
    rig = played_by_the_ai(game)
    first = rig.match.line
    rig.send(Switch(ADA, False), Seek(ADA, 2))
    move_by_hand(rig)
    assert rig.match.lines[0].segments == first.segments
    assert (rig.match.line_id, movers_of(rig.match)[2:]) == (1, ["person"])
    assert (rig.credit().kind, "rewind" in rig.credit().help) == ("assisted", True)


@every_game
def test_the_switch_at_an_earlier_point_starts_a_variation(game):
    rig = played_by_the_ai(game)
    rig.send(Switch(ADA, False), Seek(ADA, 2), Switch(ADA, True))
    rig.until(lambda: rig.match.index == 3)
    assert [(line.parent, line.fork, line.length) for line in rig.match.lines.values()] == [
        (None, 0, 4),
        (0, 2, 3),
    ]


def test_lines_can_be_switched_between_made_the_main_one_and_deleted():
    rig = played_by_the_ai("2048")
    first_end = rig.match.state
    rig.send(Switch(ADA, False), Seek(ADA, 1))
    move_by_hand(rig)
    second_end = rig.match.state
    rig.send(Seek(ADA, line=0), MakeMainLine(ADA, 1))
    assert (rig.match.state, rig.match.main_id) == (first_end, 1)
    rig.send(DeleteLine(ADA, 0))
    assert (list(rig.match.lines), rig.match.state, rig.status) == ([1], second_end, "paused")
    with pytest.raises(InputError, match="only line"):
        rig.send(DeleteLine(ADA, 1))


def test_the_first_line_to_end_becomes_the_main_one():
    rig = Rig("tictactoe", Seat(ADA), Seat(ADA))
    rig.send(Act(ADA, 8), Seek(ADA, 0), *(Act(ADA, cell) for cell in (0, 3, 1, 4, 2)))
    rig.send(StepBack(ADA), Act(ADA, 8), Act(ADA, 5))
    assert (rig.match.main_id, rig.effects) == (1, [Finished(1), Finished(2)])


def test_one_step_back_in_tic_tac_toe_lands_on_a_board_that_takes_a_move_and_a_hint():
    rig = Rig("tictactoe")
    rig.send(Act(ADA, 4))
    rig.until(lambda: rig.match.index == 2)
    rig.send(StepBack(ADA), Hint(ADA))
    rig.until(lambda: rig.live.thought)
    assert (rig.match.index, rig.live.thought.seat) == (0, 0)
    rig.send(Act(ADA, 8))
    rig.until(lambda: rig.match.index == 2)
    assert [rig.match.seek(line_id=line).actions for line in (0, 1)] == [[4, 0], [8, 0]]


def test_a_step_back_is_one_move_while_agents_play_both_seats():
    rig = played_by_the_ai("tictactoe")
    rig.send(StepBack(ADA))
    assert rig.match.index == 3


@every_game
def test_a_step_forward_follows_the_line_and_at_its_end_is_one_move_by_the_agent(game):
    rig = played_by_the_ai(game, 2)
    rig.send(Switch(ADA, False), Seek(ADA, 1), StepForward(ADA))
    assert (rig.match.index, rig.match.line.length) == (2, 2)
    rig.send(StepForward(ADA))
    rig.wait(60_000)
    assert (rig.status, movers_of(rig.match)[2:], rig.live.seats[0].ai) == ("paused", ["champion"], False)


def test_giving_the_opponent_another_try_at_the_last_move_is_a_rewind():
    rig = Rig("tictactoe", agent_seat(), Seat(ADA))
    for cell in (4, 8):
        rig.until(lambda: rig.live.turn == 1)
        rig.send(Act(ADA, cell))
    rig.until(lambda: rig.status == "over")
    assert rig.credit(1).kind == "human"
    rig.send(Seek(ADA, 4), Switch(ADA, True))
    rig.until(lambda: rig.status == "over")
    assert (rig.match.line_id, rig.credit(1).kind) == (1, "assisted")
