from collections import Counter

import numpy as np
import pytest
from hypothesis import given

from ai.kernels.chance import new_stream
from ai.twenty48.kernels import board as boards
from ai.twenty48.kernels import network
from games.grid import DIRECTIONS
from games.twenty48 import empty_cells, slide
from tests.support.twenty48 import RULES, live_states, packed, state_of, states

SLIDES = boards.make_slides()
PATTERN_CELLS = ["012456", "456789", "012345", "234569"]


@given(states(largest_rank=14))
def test_the_kernel_moves_as_the_rules_do(state):
    for move, direction in enumerate(DIRECTIONS):
        moved, points = slide(state.board, direction)
        assert boards.slide(SLIDES, packed(state.board), move) == (packed(moved), points)


def test_every_row_slides_as_in_the_rules_unless_that_makes_a_65536():
    for row, entry in enumerate(SLIDES.tolist()):
        ranks = [row >> shift & 0xF for shift in range(0, 16, 4)]
        if ranks.count(15) < 2:
            moved, points = slide((tuple(2**rank if rank else 0 for rank in ranks),) * 4, "left")
            assert entry == packed(moved[:1]) | points // 16 << 16


@given(live_states(largest_rank=15))
def test_the_kernel_finds_the_empty_cells(state):
    cells = boards.empty_cells(packed(state.board))
    assert cells == sum(1 << 16 * row + 4 * column for row, column in empty_cells(state.board))
    assert boards.count_cells(cells) == len(empty_cells(state.board))


def test_training_meets_new_tiles_at_the_rules_odds():
    state, trials, stream = state_of("2 4 8 16", "4 8 16 32", "2 4 8 16", ". . . 2"), 6000, new_stream(1)
    moved = packed(slide(state.board, "left")[0])
    seen = Counter(boards.spawn(moved, stream) for _ in range(trials))
    for odds, after in RULES.successors(state, "left"):
        assert seen.pop(packed(after.board)) / trials == pytest.approx(odds, abs=4 * (odds / trials) ** 0.5)
    assert not seen


def test_folding_changes_only_a_32768():
    board = state_of("32768 8192 2 .", ". . . .", ". . . .", "4 . 16384 32768").board
    folded = state_of("16384 8192 2 .", ". . . .", ". . . .", "4 . 16384 16384").board
    assert boards.fold(packed(board)) == packed(folded)


@given(states(largest_rank=15))
def test_the_network_reads_each_pattern_in_all_eight_symmetries(state):
    grid = np.array(state.board)
    views = [np.rot90(side, turns).tolist() for side in (grid, grid.T) for turns in range(4)]
    board = packed(state.board)
    assert sorted(network.symmetries(board)) == sorted(map(packed, views))
    for pattern, (index, cells) in enumerate(zip(network.indexes(board), PATTERN_CELLS, strict=True)):
        ranks = [board >> 4 * int(cell, 16) & 0xF for cell in cells]
        assert index == pattern * network.PATTERN_WEIGHTS + boards.pack(ranks)


def test_the_finale_s_network_judges_until_there_is_a_32768():
    late, won = (packed(state_of(row).board) for row in ("16384 8192 4096 2", "32768 2 . ."))
    tables = np.zeros((2, network.WEIGHTS), np.int16)
    for board in (late, boards.fold(won)):
        for view in network.symmetries(board):
            tables[:, network.indexes(view)] = [[1], [2]]
    assert network.value_of(tables, network.GENERAL, late) == network.LOOKUPS
    assert network.value_of(tables, network.FINALE, late) == 2 * network.LOOKUPS
    assert network.value_of(tables, network.FINALE, won) == network.LOOKUPS
