from random import Random

import pytest

from games.errors import InputError
from games.match import PERSON, Match, Mover, opening
from games.replay import read_replay, write_replay
from games.tetris.driver import TetrisDriver
from games.tetris.state import HOLD
from tests.support.tetris import DOUBLE_CELLS, DOUBLE_SLOT, RULES, cave_states, guideline, research

SLOT = tuple(map(tuple, DOUBLE_CELLS))
ON_THE_FLOOR = {"x": 3, "y": -1, "rotation": 0}


class Console:
    """A driver and its match, run as the engine runs them."""

    def __init__(self, state, **preferences):
        self.match = Match.begin(RULES, state, seed=1)
        self.driver = TetrisDriver(RULES).configured(preferences)

    @property
    def pose(self):
        return tuple(self.driver.view(self.match.state)["pose"].values())

    @property
    def played(self):
        return self.match.actions

    @property
    def is_over(self):
        return RULES.outcome(self.match.state) is not None

    def _take(self, driver, action):
        self.driver = driver
        if action is not None:
            self.match = self.match.play(action, Mover(PERSON))

    def key(self, key, down=True):
        if not self.is_over:
            self._take(*self.driver.key(self.match.state, key, down))

    def tap(self, *keys):
        for key in keys:
            self.key(key)
            self.key(key, down=False)

    def wait(self, ticks):
        while ticks > 0 and not self.is_over and (due := self.driver.due_in(self.match.state)) is not None:
            self._take(*self.driver.tick(self.match.state, min(due, ticks)))
            ticks -= due

    def hand_over(self, choose, shown=True):
        chosen = choose(RULES.actions(self.driver.situation(self.match.state)))
        views, action, _ = self.driver.animate(self.match.state, chosen, shown)
        self._take(self.driver.restarted(), action)
        return chosen, views


def test_gravity_takes_a_row_a_second_and_scores_nothing():
    game = Console(guideline())
    game.wait(2999)
    assert game.pose == (3, 16, 0)
    game.wait(16_001 + 499)
    assert not game.played
    game.wait(2)
    assert (game.played[0][1:], game.match.state.score) == ((None, 0, 0), 0)


def test_soft_drop_answers_at_once_runs_twenty_times_as_fast_and_does_not_lock():
    game = Console(guideline())
    game.key("down")
    assert game.pose[1] == 17
    game.wait(251)
    assert game.pose[1] == 12
    game.wait(1000)
    assert not game.played
    game.tap("drop")
    assert game.match.state.score == 19


def test_auto_shift_waits_and_then_repeats():
    game = Console(guideline())
    game.key("right")
    columns = []
    for milliseconds in (166, 2, 31, 2, 500):
        game.wait(milliseconds)
        columns.append(game.pose[0])
    assert columns == [4, 5, 5, 6, 7]


def test_handling_is_adjustable():
    game = Console(guideline(), shift_delay=50, shift_repeat=0, soft_drop=100)
    game.key("left")
    game.key("down")
    game.wait(51)
    assert game.pose == (0, 12, 0)
    with pytest.raises(InputError, match="shift_repeat"):
        game.driver.configured({"shift_repeat": -1})


@pytest.mark.parametrize("shift_repeat", [0, 33])
def test_at_top_gravity_a_sliding_piece_falls_into_the_first_gap(shift_repeat):
    game = Console(guideline(["#..######."] * 3, "O", lines=250, goal=0), shift_repeat=shift_repeat)
    game.key("left")
    game.wait(750)
    assert game.played[0].cells == ((1, 0), (1, 1), (2, 0), (2, 1))


@pytest.mark.parametrize("shift_repeat", [0, 33])
def test_at_top_gravity_a_key_held_at_the_spawn_carries_no_piece_over_a_tower(shift_repeat):
    game = Console(guideline(["..#......."] * 6, "O", lines=250, goal=0), shift_repeat=shift_repeat)
    game.key("left")
    game.wait(2000)
    assert len(game.played) > 2
    assert all(x > 2 for placement in game.played[:2] for x, _ in placement.cells)


def test_the_newest_side_wins_and_the_other_keeps_its_charge():
    game = Console(guideline())
    game.key("right")
    game.wait(100)
    game.key("left")
    game.wait(170)
    assert game.pose[0] == 2
    game.key("left", down=False)
    game.wait(34)
    assert game.pose[0] == 4


def test_a_press_after_a_hard_drop_moves_the_next_piece():
    game = Console(guideline())
    game.tap("drop", "left")
    assert game.played[0].cells == ((3, 0), (4, 0), (4, 1), (5, 0))
    assert game.pose[0] == 3


def test_released_keys_stop_acting():
    game = Console(guideline())
    game.key("left")
    game.key("down")
    game.driver = game.driver.released()
    game.wait(900)
    assert game.pose == (2, 17, 0)


def test_turning_against_a_wall_does_not_stall_gravity():
    game = Console(guideline(piece="I"))
    game.key("left")
    for _ in range(50):
        game.tap("cw")
        game.wait(101)
    assert game.pose[1] == 12


@pytest.mark.parametrize("keys", [("left", "right"), ("cw", "ccw"), ("cw", "cw")])
def test_wiggling_on_the_floor_locks_after_fifteen_moves(keys):
    game = Console(guideline(active=ON_THE_FLOOR))
    for move in range(14):
        game.tap(keys[move % 2])
        game.wait(450)
    assert not game.played
    for move in range(4):
        game.tap(keys[move % 2])
        game.wait(450)
    assert len(game.played) == 1


def test_a_failed_move_does_not_restart_the_lock_delay():
    game = Console(guideline(active=ON_THE_FLOOR | {"x": 0}))
    game.wait(400)
    game.tap("left")
    game.wait(101)
    assert game.played


def test_a_new_lowest_row_restores_the_count():
    game = Console(guideline(["####......"] * 2, "O", active={"x": 2, "y": 2, "rotation": 0}))
    game.tap(*["left", "right"] * 6, "right", "right", "down", "down", *["right", "left"] * 7)
    assert not game.played
    game.tap("right")
    assert game.played


def test_a_hard_drop_just_after_a_timer_lock_is_ignored():
    game = Console(guideline(active=ON_THE_FLOOR))
    game.wait(590)
    game.tap("drop")
    assert len(game.played) == 1
    game.wait(11)
    game.tap("drop", "drop")
    assert len(game.played) == 3


def turned_into_the_slot():
    game = Console(guideline(DOUBLE_SLOT))
    game.tap("cw", *["down"] * 18, "cw")
    return game


def test_a_t_spin_by_hand():
    game = turned_into_the_slot()
    game.tap("drop")
    assert game.match.state.score == 1200 + 18


@pytest.mark.parametrize("shown", [True, False])
def test_an_agent_that_takes_over_in_the_slot_keeps_the_spin_and_the_rows(shown):
    game = turned_into_the_slot()
    game.hand_over(lambda actions: next(each for each in actions if each[:2] == (SLOT, None)), shown)
    assert game.played == [(SLOT, "full", 18, 0)]


def test_an_agent_is_seen_to_press_real_keys():
    game = Console(guideline(DOUBLE_SLOT))
    _, views = game.hand_over(lambda actions: next(each for each in actions if each[:2] == (SLOT, "full")))
    assert views[0]["keys"] in (["cw", "down", "cw", "drop"], ["ccw", "down", "ccw", "drop"])
    assert [view["pressed"] for view in views] == [0, 1, 2, 3, 4]
    assert [view["pose"]["y"] for view in views] == [18, 18, 0, 0, 0]


def test_a_research_piece_hovers_until_it_is_dropped():
    game = Console(research(["#........."] * 10, "I"))
    game.key("left")
    game.wait(60_000)
    game.tap("hold")
    assert (game.pose, game.played) == ((0, 10, 0), [])
    game.tap("down")
    assert RULES.outcome(game.match.state) == "loss"


def test_any_mixture_of_hands_and_agents_replays():
    rng = Random(0)
    starts = [*cave_states(40), *(opening(RULES, seed, rules="research", height=8) for seed in range(10))]
    takeovers = 0
    for start in starts:
        game = Console(start._replace(lines=rng.choice([0, 90, 140])), shift_repeat=rng.choice([0, 33]))
        for _ in range(150):
            game.key(rng.choice(TetrisDriver.keys[:5] * 6 + TetrisDriver.keys), rng.random() < 0.7)
            game.wait(rng.choice([0, 10, 200]))
            if rng.random() < 0.04 and not game.is_over:
                chosen, _ = game.hand_over(rng.choice, shown=rng.random() < 0.5)
                assert chosen == HOLD or game.played[-1].cells == chosen.cells
                takeovers += 1
        assert read_replay(write_replay(game.match)).state == game.match.state
    assert takeovers > 100
