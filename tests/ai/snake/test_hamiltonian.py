from itertools import pairwise, product

import pytest

from ai.player import Player
from ai.snake.cycle import cycles_of
from ai.snake.hamiltonian import Hamiltonian
from ai.snake.space import room_after
from games.match import opening
from games.snake.state import grid_of
from tests.support.snake import RULES, drawn, played_out, snake, tangled

SHAPES = [(6, 6), (5, 6), (6, 5), (5, 7)]


@pytest.mark.parametrize(("width", "height"), [*product(range(4, 8), repeat=2), (30, 60), (59, 59)])
def test_every_cycle_is_a_closed_tour_that_misses_at_most_a_twin(width, height):
    exits, area = grid_of(width, height).exits, width * height
    for cycle in cycles_of(width, height):
        assert len(set(cycle.cells)) == len(cycle.cells) == area - area % 2
        assert all(after in exits[cell].values() for cell, after in pairwise(cycle.cells + cycle.cells[:1]))


@pytest.mark.parametrize("shortcuts", [False, True])
@pytest.mark.parametrize(("width", "height"), SHAPES)
def test_it_fills_the_board_from_any_start_length(width, height, shortcuts):
    for length in range(1, 6):
        agent = Hamiltonian(shortcuts=shortcuts)
        final = played_out(agent, seed=length, width=width, height=height, start_length=length)
        assert RULES.outcome(final) == "win"


@pytest.mark.parametrize(("width", "height"), SHAPES)
def test_it_wins_after_taking_over_a_tangled_snake(width, height):
    for seed in range(6):
        start = tangled(width, height, width * height // 2, seed)
        assert RULES.outcome(played_out(Hamiltonian(shortcuts=seed % 2 == 1), seed, start)) == "win"


def test_shortcuts_save_moves():
    plain, quick = (played_out(Hamiltonian(shortcuts=on), width=10, height=10).moves for on in (False, True))
    assert quick < 0.75 * plain


def test_it_shows_its_cycle_and_says_whether_it_is_on_it():
    on_cycle = Player(RULES, Hamiltonian(), 0).move(opening(RULES, 0), explain=True).insight
    cycle = on_cycle.shapes[0]["points"]
    assert on_cycle.why.startswith("Safe")
    assert cycle[0] == cycle[-1]
    assert sum(abs(a[0] - b[0]) + abs(a[1] - b[1]) for a, b in pairwise(cycle)) == 400
    off_cycle = Player(RULES, Hamiltonian(), 0).move(tangled(8, 8, 30, 1), explain=True).insight
    assert off_cycle.why.startswith("Recovering")


def test_it_notices_when_it_is_handed_another_game():
    agent = Hamiltonian()
    played_out(agent, width=4, height=4)
    assert RULES.outcome(played_out(agent, start=tangled(6, 6, 15, 2))) == "win"


def test_it_still_moves_when_every_move_is_fatal():
    state = drawn("adef", "bc..", "....", "...*")
    assert Player(RULES, Hamiltonian(), 0).move(state, explain=True).insight.why == "Every move is fatal."


def test_room_is_counted_without_wrapping_round_the_sides():
    state = drawn(".a..", ".b..", ".c.*", ".def")
    assert room_after(state, 0) == (False, 3)
    assert room_after(state, 2) == (True, 6)
    assert room_after(snake([[0, 0]], [3, 3], 4, 4), 1) == (True, 15)
