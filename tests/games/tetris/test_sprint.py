import json

import pytest

from games.engine.events import Configure, Event, Key, Pause, SetSpeed, Switch
from games.engine.page_clock import WINDOW_TICKS, PageClock, timed_step
from games.engine.stopwatch import reading
from games.errors import InputError
from games.match import opening
from games.replay import read_replay, write_replay
from games.tetris.pieces import PIECES
from games.tetris.sprint import fewest_presses
from tests.support.engine import ADA, Rig
from tests.support.tetris import DOUBLE_SLOT, RULES, cave_states, guideline


def sprint(rows=(), piece="T", **fields):
    return Rig("tetris", start=guideline(rows, piece, mode="sprint", **fields))


def test_a_sprint_is_forty_lines_at_one_gravity_and_a_marathon_is_as_it_was():
    state = opening(RULES, 1, mode="sprint")
    assert (state.goal, state._replace(lines=39).level) == (40, 1)
    marathon = opening(RULES, 1, mode="marathon")
    assert (
        "mode"
        not in RULES.position(marathon) | RULES.settings(marathon) | RULES.settings_model().model_dump()
    )
    for wrong in {"rules": "research"}, {"goal": 0}:
        with pytest.raises(InputError, match="sprint"):
            opening(RULES, 1, mode="sprint", **wrong)


def test_the_clock_runs_from_the_first_key_and_each_tenth_line_is_a_split():
    rig = sprint(["###....###"] * 1, "I", lines=39)
    rig.wait(9000)
    rig.tap("left", "right")
    rig.wait(1234)
    rig.tap("drop")
    assert (rig.status, rig.credit().kind) == ("over", "human")
    assert rig.match.state.sprint._asdict() == {
        "ticks": 1234,
        "pieces": 1,
        "keys": 3,
        "faults": 2,
        "splits": (1234,),
    }
    assert read_replay(write_replay(rig.match)).state == rig.match.state


def test_a_replay_runs_at_the_pace_at_which_it_was_played():
    rig = sprint()
    rig.tap("left")
    for ticks in (900, 80):
        rig.wait(ticks)
        rig.tap("drop")
    viewer, seen = Rig("tetris", match=read_replay(write_replay(rig.match)).seek(0)), []
    viewer.send(Pause(ADA, False))
    for ticks in (899, 1, 79, 1):
        viewer.wait(ticks)
        seen.append((viewer.match.index, reading(viewer.live, viewer.tick)))
    assert seen == [(0, 899), (1, 900), (1, 979), (2, 980)]


def test_every_drop_takes_at_most_two_shifts_and_two_turns():
    assert [len(fewest_presses(piece)) for piece in PIECES] == [17, 34, 34, 9, 17, 34, 17]
    assert sorted(fewest_presses("O").items()) == [
        (((x, 0), (x, 1), (x + 1, 0), (x + 1, 1)), presses)
        for x, presses in enumerate([1, 2, 2, 1, 0, 1, 2, 2, 1])
    ]
    assert max(max(fewest_presses(piece).values()) for piece in PIECES) == 4


def test_tapping_to_the_wall_is_a_fault_and_holding_or_spinning_is_not():
    tapped, held, spun = sprint(), sprint(), sprint(DOUBLE_SLOT)
    tapped.tap("left", "left", "left", "drop")
    held.send(Key(ADA, "left", True))
    held.wait(400)
    held.tap("drop")
    spun.send(Configure(ADA, {"instant_soft_drop": True}))
    spun.tap("left", "right", "cw", "down", "cw", "drop")
    assert spun.match.state.lines == 2
    assert [rig.match.state.sprint.faults for rig in (tapped, held, spun)] == [2, 0, 0]


def test_a_pause_stops_the_clock_and_counts_as_help():
    rig = sprint()
    rig.tap("left")
    rig.wait(100)
    rig.send(Pause(ADA, True))
    rig.wait(5000)
    rig.tap("drop")
    assert (rig.match.state.sprint.ticks, rig.credit().help) == (100, {"pause"})


@pytest.mark.parametrize("speed", [1, "turbo"])
def test_an_agents_time_does_not_depend_on_the_speed(speed):
    rig = sprint()
    rig.send(SetSpeed(ADA, speed), Switch(ADA, True))
    rig.until(lambda: rig.match.index == 3)
    assert rig.match.state.sprint.ticks == 1200


def test_a_page_whose_clock_runs_slow_gains_no_more_than_the_lag_allowed():
    live, clock = sprint().live, PageClock(0)
    for now in range(0, 5001, 100):
        event = Key(ADA, "drop", True) if now % 1000 == 0 else Event()
        live, clock, _ = timed_step(live, clock, event, now, now // 10)
    assert live.match.state.sprint.ticks == 5000 - 2 * WINDOW_TICKS


@pytest.mark.parametrize("stamps", [[[1, 5, {}]], [[0, -5, {}]], [[0, 5, {}]] * 2])
def test_a_replay_with_a_wrong_stamp_is_refused(stamps):
    rig = sprint()
    rig.tap("drop")
    with pytest.raises(InputError, match=r"damaged.*stamp"):
        read_replay(json.dumps(json.loads(write_replay(rig.match)) | {"stamps": stamps}).encode())


def test_a_half_turn_and_an_instant_drop_make_only_moves_that_the_rules_already_allow():
    turned = 0
    for state in cave_states(150):
        rig = Rig("tetris", start=state)
        rig.send(Configure(ADA, {"instant_soft_drop": True}), Key(ADA, "down", True))
        if rig.match.index == 0:
            before = rig.live.driver.falling
            assert before.rests
            rig.tap("half")
            turned += (rig.live.driver.falling.pose.rotation - before.pose.rotation) % 4 == 2
            rig.tap("drop")
        assert read_replay(write_replay(rig.match)).index == 1
    assert turned > 50
