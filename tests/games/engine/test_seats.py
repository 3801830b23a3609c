import pytest

from games.engine.credit import Credit, credit_of
from games.engine.display import thought_for
from games.engine.events import (
    Act,
    Attend,
    ChooseAgent,
    Hint,
    Pause,
    Reseat,
    Seek,
    StepBack,
    StepForward,
    Switch,
    Watch,
)
from games.engine.live_game import Seat
from games.errors import InputError
from games.match import Match, Mover, opening
from games.registry import rules
from tests.support.engine import ADA, BOB, Rig
from tests.support.variants import movers_of

X_WINS = (0, 3, 1, 4, 2)


def friends(*cells):
    rig = Rig("tictactoe", Seat(ADA), Seat(BOB))
    play_in_turn(rig, *cells)
    return rig


def play_in_turn(rig, *cells):
    for cell in cells:
        rig.send(Act(rig.live.seats[rig.live.turn].person, cell))


def circling_snake(moves):
    snake = rules("snake")
    match = Match.begin(snake, opening(snake, 1), 1)
    while match.index < moves:
        way = ("down", "left", "up", "right")[match.index % 4]
        match = match.play(way, Mover("champion"))
    return match


def test_a_game_by_hand_is_human_and_one_by_the_ai_stays_the_ais_once_the_switch_is_off():
    by_hand, by_ai = Rig("snake"), Rig("snake")
    by_hand.tap("up")
    by_ai.send(Watch(True), Switch(ADA, True))
    for rig in (by_hand, by_ai):
        rig.until(lambda rig=rig: rig.status == "over")
    by_ai.send(Switch(ADA, False))
    assert (by_hand.credit(), by_hand.credit().kind) == (Credit(people=(ADA,)), "human")
    assert (by_ai.credit().people, by_ai.credit().only_agent, by_ai.credit().kind) == ((), "champion", "ai")


@pytest.mark.parametrize("length", [868, 900])
def test_a_crash_at_move_868_of_an_ais_game_is_not_human(length):
    rig = Rig("snake", match=circling_snake(length).seek(868))
    rig.tap("up")
    rig.until(lambda: rig.status == "over")
    assert (rig.credit().agents, rig.credit().people, rig.credit().kind) == (
        ("champion",),
        (ADA,),
        "assisted",
    )


def test_a_game_from_a_position_in_mid_game_is_not_human():
    rig = Rig("snake", Seat(ADA, help=frozenset({"position"})), start=circling_snake(868).state)
    rig.tap("up")
    rig.until(lambda: rig.status == "over")
    assert rig.credit().kind == "assisted"


@pytest.mark.parametrize(("game", "explain", "key"), [("2048", True, "left"), ("tetris", False, "drop")])
def test_seeing_the_agents_next_move_and_then_making_it_is_assisted(game, explain, key):
    rig = Rig(game)
    rig.send(Watch(explain), Switch(ADA, True))
    rig.answer(rig.requests[-1])
    rig.send(Switch(ADA, False))
    rig.tap(key)
    assert rig.credit() == Credit(people=(ADA,), help=frozenset({"thinking"}))


def test_looking_back_and_a_hint_that_never_came_are_no_help():
    rig = Rig("2048")
    rig.tap("left", "down")
    rig.send(Seek(ADA, 0), Seek(ADA), Hint(ADA))
    rig.tap("right")
    rig.answer(rig.requests[-1])
    rig.tap("up")
    assert (rig.match.index, rig.credit().kind, rig.live.thought) == (4, "human", None)


def test_a_win_over_a_friend_never_becomes_a_win_over_the_champion():
    rig = friends(*X_WINS)
    rig.send(Reseat(1, Seat(None, "champion", ai=True)), StepBack(ADA), Act(ADA, 2))
    assert (rig.match.line_id, rig.status) == (1, "over")
    assert (rig.credit(1).people, rig.credit(1).only_agent) == ((BOB,), None)


def test_a_move_is_credited_to_the_agent_that_made_it():
    rig = Rig("2048")
    rig.send(Switch(ADA, True))
    rig.until(lambda: rig.match.index == 2)
    late = rig.requests[-1]
    rig.send(ChooseAgent(ADA, "greedy"))
    rig.answer(late)
    rig.until(lambda: rig.match.index == 3)
    assert movers_of(rig.match) == ["champion", "champion", "greedy"]


@pytest.mark.parametrize(
    ("event", "cause"),
    [
        (Act(ADA, 8), "not your turn"),
        (Hint(ADA), "not your turn"),
        (Act("eve", 8), "no seat"),
        (Switch("eve", True), "no seat"),
        (Seek(BOB, 0), "when the game is over"),
        (StepForward(ADA), "when the game is over"),
    ],
)
def test_nobody_acts_for_a_friend(event, cause):
    with pytest.raises(InputError, match=cause):
        friends(0).send(event)


def test_a_friend_cannot_pause_the_other_or_hand_over_their_seat():
    rig = friends(0)
    rig.send(Pause(ADA, True), Switch(ADA, True))
    rig.wait(60_000)
    assert (rig.status, rig.match.index) == ("running", 1)


def test_one_move_forward_while_waiting_never_plays_the_friends_seat():
    rig = Rig("tictactoe", Seat(ADA), Seat())
    with pytest.raises(InputError):
        rig.send(StepForward(ADA))
    rig.send(Reseat(1, Seat(BOB)), Act(ADA, 4))
    rig.wait(60_000)
    assert (rig.match.index, rig.requests) == (1, [])


@pytest.mark.parametrize("newcomer", [Seat(), Seat(BOB), Seat(ADA), Seat(None, "easy", ai=True)])
def test_a_step_that_is_under_way_ends_when_the_opponent_changes(newcomer):
    rig = Rig("tictactoe")
    rig.send(StepForward(ADA), StepForward(ADA), Reseat(1, newcomer))
    rig.answer(rig.requests[-1])
    rig.wait(60_000)
    assert rig.match.index == 0


def test_a_guests_hint_is_theirs_alone():
    rig = friends(0)
    rig.send(Hint(BOB))
    rig.until(lambda: rig.live.thought)
    assert [bool(thought_for(rig.live, person)) for person in (BOB, ADA, None)] == [True, False, False]
    play_in_turn(rig, *X_WINS[1:])
    assert [credit_of(rig.match.line, seat).kind for seat in (0, 1)] == ["human", "assisted"]


def test_a_hint_leaves_with_the_guest_who_asked_for_it():
    rig = friends(0)
    rig.send(Hint(BOB))
    rig.until(lambda: rig.live.thought)
    rig.send(Reseat(1, Seat(ADA)))
    assert thought_for(rig.live, ADA) is None


def test_with_two_at_one_screen_the_switch_hands_over_the_seat_that_is_to_move():
    rig = Rig("tictactoe", Seat(ADA), Seat(ADA))
    rig.send(Act(ADA, 4), Switch(ADA, True))
    rig.wait(60_000)
    assert movers_of(rig.match) == ["person", "champion"]
    rig.send(Switch(ADA, False), Act(ADA, 8), Act(ADA, 7))
    assert movers_of(rig.match)[2:] == ["person", "person"]


def test_friends_play_on_when_one_of_them_comes_back():
    rig = friends(0)
    rig.send(Switch(BOB, True), Attend(False))
    rig.wait(60_000)
    assert rig.match.index == 1
    rig.send(Attend(True))
    rig.until(lambda: rig.match.index == 2)
