from functools import cache

import numpy as np
import pytest

from ai.twenty48.block.files import (
    STEERING_FILE,
    TABLES_FILE,
    load_odds,
    load_steering,
    save_steering,
    save_tables,
)
from ai.twenty48.block.solver import often_met, solve, visit_shares
from ai.twenty48.block.training import new_learner, train
from ai.twenty48.kernels.block import BLOCK, CERTAIN, LOGIT_UNIT, STEERING_WEIGHTS, code_of
from ai.twenty48.unpacked import SHIPPED
from games.grid import DIRECTIONS
from games.twenty48 import SPAWNS, empty_cells, slide

GOAL, SPARE = 3, 6
WALLS = ((2**16, 2**15, 2**14), (2**13, 2**12, 2**11))
FREE_CELLS = [cell for cell in range(16) if not BLOCK >> 4 * cell & 1]


@pytest.fixture(scope="module")
def solution():
    return solve(GOAL, SPARE)


def unpacked(word):
    tiles = [2**rank if (rank := word >> 4 * cell & 0xF) else 0 for cell in range(16)]
    return ((*WALLS[0], tiles[3]), (*WALLS[1], tiles[7]), tuple(tiles[8:12]), tuple(tiles[12:]))


@cache
def odds_by_the_rules(board):
    if sum(sum(board, ())[cell] for cell in FREE_CELLS) > 2**GOAL + SPARE:
        return 0
    if 2**GOAL in (board[1][3], board[2][2]):
        return 1
    cells, total = empty_cells(board), 0
    for row, column in cells:
        for tile, odds in SPAWNS:
            rows = [list(line) for line in board]
            rows[row][column] = tile
            spawned = tuple(map(tuple, rows))
            moved = {slide(spawned, move)[0] for move in DIRECTIONS} - {spawned}
            kept = [each for each in moved if (each[0][:3], each[1][:3]) == WALLS]
            total += odds * max(map(odds_by_the_rules, kept), default=0)
    return total / len(cells)


def test_every_solved_board_has_the_odds_that_the_rules_give(solution):
    boards, odds = np.concatenate(solution.boards), np.concatenate(solution.odds)
    assert 0 < odds[0] < 1
    assert odds == pytest.approx([odds_by_the_rules(unpacked(word)) for word in boards.tolist()], abs=1e-6)


def test_a_table_keeps_the_boards_that_are_met_most_and_survives_its_file(solution, tmp_path):
    shares = visit_shares(solution)
    whole, part = (often_met(solution, shares, least) for least in (0, 1e-3))
    assert 0 < len(part.keys) < len(whole.keys) / 2

    save_tables(tmp_path / "tables.npz", whole)
    loaded = load_odds(tmp_path / "tables.npz")
    assert (np.diff(loaded.keys) > 0).all()
    stored = dict(zip(loaded.keys.tolist(), loaded.odds / CERTAIN, strict=True))
    for word, odds in zip(solution.boards[4].tolist(), solution.odds[4], strict=True):
        assert stored[GOAL << 40 | code_of(word)] == pytest.approx(odds, abs=1 / CERTAIN)


def test_steering_weights_survive_their_file(tmp_path):
    weights = np.zeros(STEERING_WEIGHTS, np.float32)
    weights[[0, 7, -1]] = 3.2, -0.4, 0.01
    save_steering(tmp_path / "steering.npz", weights, seed=1, moves=1)
    assert abs(LOGIT_UNIT * load_steering(tmp_path / "steering.npz") - weights).max() <= LOGIT_UNIT / 2


def test_the_steering_network_learns_from_nothing():
    learner = new_learner(load_odds(TABLES_FILE), seed=1)
    first, _, last = (train(learner, moves) for moves in (50_000, 1_200_000, 150_000))
    assert last[2] > first[2] + 0.1


def test_the_weights_and_tables_fit_40_megabytes():
    assert sum(path.stat().st_size for path in (SHIPPED, TABLES_FILE, STEERING_FILE)) <= 40_000_000
