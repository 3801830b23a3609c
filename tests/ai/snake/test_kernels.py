"""The kernels' snake and senses, held against the rules."""

import numba
import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from ai.kernels.chance import new_stream
from ai.snake.kernels import board as kernel
from ai.snake.kernels.senses import new_senses, perceive
from ai.snake.moves import CLOCKWISE, landings
from ai.snake.sensors import BASIC, RICH
from ai.snake.space import room_after
from games.match import advance, opening
from tests.support.snake import RULES, drawn, tangled

sides, seeds = st.integers(4, 7), st.integers(0, 1000)


@numba.njit
def move(board, way, apples):
    """Whether the move survives. It is made, taken back and made again."""
    cell, tick = board.neighbours[kernel.segment(board, 0), way], kernel.now(board)
    if not kernel.can_enter(board, cell):
        return False
    kernel.advance(board, cell)
    kernel.retreat(board, tick)
    kernel.advance(board, cell)
    if kernel.on_apple(board) and kernel.length(board) < board.area:
        kernel.place_apple(board, apples)
    return True


def readings(sensors, state):
    senses = new_senses(sensors, state.width, state.height)
    kernel.load_state(senses.board, state)
    _, row = perceive(senses)
    assert 0 <= row < sensors.situations
    return dict(zip(sensors.readings, senses.readings.tolist(), strict=True))


@given(sides, sides, st.integers(1, 12), seeds, st.randoms(use_true_random=False))
def test_the_kernel_moves_and_draws_apples_as_the_rules_do(width, height, length, seed, rng):
    short = opening(RULES, seed, width=width, height=height, start_length=min(length, 3))
    state = short if length <= 3 else tangled(width, height, min(length, width * height // 2), seed)
    board = kernel.new_board(width, height)
    kernel.load_state(board, state)
    for _ in range(60):
        safe = landings(state)
        for way, direction in enumerate(CLOCKWISE):
            assert direction in safe or not move(board, way, new_stream(0))
        if not safe:
            break
        action = rng.choice(list(safe))
        assert move(board, CLOCKWISE.index(action), new_stream(seed, state.draws))
        state = advance(RULES, state, action, seed)
        tick, length, apple = board.counters
        assert board.trail[tick - np.arange(length)].tolist() == list(map(ord, state.packed))
        if state.apple is None:
            assert length == width * height
            break
        assert apple == state.number(state.apple)


def test_the_kernel_draws_the_same_apple_on_a_crowded_board():
    state = drawn("*abc", "gfed", "hijk", "..ml")
    board = kernel.new_board(4, 4)
    for seed in range(100):
        kernel.load_state(board, state)
        move(board, CLOCKWISE.index("left"), new_stream(seed, state.draws))
        assert board.counters[kernel.APPLE] == state.number(advance(RULES, state, "left", seed).apple)


def test_basic_sensors_are_eleven_bits():
    seen = readings(BASIC, drawn("cba.", "....", "*...", "...."))
    assert len(seen) == 11
    assert {name for name in seen if seen[name]} == {
        "danger left",
        "heading right",
        "apple down",
        "apple left",
    }


@given(sides, sides, seeds)
def test_rich_sensors_agree_with_plain_python(width, height, seed):
    state = tangled(width, height, width * height // 2, seed)
    seen, heading = readings(RICH, state), CLOCKWISE.index(state.heading)
    for offset, turn in enumerate(("left", "straight", "right"), start=-1):
        cell = state.landing(CLOCKWISE[(heading + offset) % 4])
        assert seen[f"{turn}: danger"] == (cell is None)
        if cell is not None and cell != state.number(state.apple):
            finds_tail, room = room_after(state, cell)
            free = state.area - len(state.packed) + 1
            assert (seen[f"{turn}: tail"], round(seen[f"{turn}: room"] * free)) == (finds_tail, room + 1)
