import random
from collections import Counter

import pyspiel
import pytest
from hypothesis import given

from games.chance import Chance
from games.errors import IllegalAction, InputError
from games.grid import DIRECTIONS
from games.match import advance
from games.twenty48 import empty_cells, slide
from tests.support.twenty48 import RULES, live_states, state_of


@pytest.mark.parametrize(
    ("row", "direction", "moved", "points"),
    [
        ("8 8 16 .", "left", "16 16 . .", 16),
        (". 4 4 4", "right", ". . 4 8", 8),
        ("4 4 4 .", "left", "8 4 . .", 8),
        ("2 2 2 2", "left", "4 4 . .", 8),
        ("2 . . 2", "right", ". . . 4", 4),
        ("2 4 2 .", "right", ". 2 4 2", 0),
        ("65536 65536 . .", "left", "131072 . . .", 131072),
        ("131072 131072 . .", "right", ". . 131072 131072", 0),
    ],
)
def test_tiles_merge_once_starting_from_the_wall(row, direction, moved, points):
    assert slide(state_of(row).board, direction) == (state_of(moved).board, points)


@pytest.mark.parametrize("action", ["left", "up", "sideways", None, ["down"]])
def test_a_move_that_changes_nothing_is_refused(action):
    with pytest.raises(IllegalAction, match=r"legal: \['down', 'right'\]"):
        RULES.step(state_of("2 4 . ."), action, Chance(1))


def test_a_merge_on_a_full_board_spawns_and_can_lose():
    state = state_of("4 4 32 64", "16 128 256 512", "2 4 8 16", "32 64 128 256")
    assert RULES.outcome(state) is None
    endings = RULES.successors(state, "left")
    assert [(odds, after.board[0]) for odds, after in endings] == [
        (0.9, (8, 32, 64, 2)),
        (0.1, (8, 32, 64, 4)),
    ]
    assert [RULES.outcome(after) for _, after in endings] == ["loss", "loss"]


def test_a_game_starts_with_two_small_tiles():
    for seed in range(50):
        tiles = [tile for row in RULES.start(Chance(seed)).board for tile in row if tile]
        assert len(tiles) == 2
        assert set(tiles) <= {2, 4}


def test_new_tiles_fall_with_their_stated_odds():
    state, trials = state_of("2 4 8 16", "4 8 16 32", "2 4 8 16", ". . . 2"), 6000
    seen = Counter(advance(RULES, state, "left", seed) for seed in range(trials))
    for odds, after in RULES.successors(state, "left"):
        assert seen.pop(after) / trials == pytest.approx(odds, abs=4 * (odds / trials) ** 0.5)
    assert not seen


def test_two_players_on_one_seed_get_the_same_tile_in_the_same_cell_if_it_is_free():
    state = state_of(". . . .", ". 64 . .")
    for seed in range(100):
        ends = [advance(RULES, state, action, seed) for action in ("left", "right")]
        spawns = [RULES.effects(state, *move)["spawn"] for move in zip(("left", "right"), ends, strict=True)]
        assert sum(map(sum, ends[0].board)) == sum(map(sum, ends[1].board))
        assert spawns[0] == spawns[1] or spawns[0] == [1, 3] or spawns[1] == [1, 0]


@given(live_states())
def test_effects_carry_every_old_tile_to_the_new_board(state):
    for action in RULES.actions(state):
        after = RULES.step(state, action, Chance(1))
        effects = RULES.effects(state, action, after)
        old, new = Counter(), Counter({tuple(effects["spawn"]): 0})
        for row, column, new_row, new_column, tile in effects["slides"]:
            old[row, column] += tile
            new[new_row, new_column] += tile
        row, column = effects["spawn"]
        assert (new[row, column], after.board[row][column] in (2, 4)) == (0, True)
        new[row, column] = after.board[row][column]
        for tiles, board in ((old, state.board), (new, after.board)):
            assert tuple(tuple(tiles[row, column] for column in range(4)) for row in range(4)) == board
        assert sum(new[tuple(cell)] for cell in effects["merges"]) == effects["points"] == after.score


@pytest.mark.parametrize(
    ("row", "announced"), [("1024 1024 . .", True), ("1024 1024 2048 .", False), ("512 512 . .", False)]
)
def test_2048_is_announced_once_and_play_goes_on(row, announced):
    state = state_of(row)
    after = RULES.step(state, "left", Chance(1))
    assert RULES.effects(state, "left", after)["reached_goal"] is announced
    assert RULES.outcome(after) is None


@pytest.mark.parametrize(
    ("first_row", "message"),
    [
        ([3, 0, 0, 0], r"board\[0\]\[0\]: 3 is not a tile"),
        ([0, 1, 0, 0], "1 is not a tile"),
        ([0, -2, 0, 0], "-2 is not a tile"),
        ([262144, 0, 0, 0], "262144 is not a tile"),
        ([True, 0, 0, 0], "integer"),
        (["2", 0, 0, 0], "integer"),
        ([2, 0, 0], "at least 4"),
        ([0, 0, 0, 0], "at least one tile"),
    ],
)
def test_a_malformed_board_is_refused(first_row, message):
    with pytest.raises(InputError, match=message):
        RULES.parse({"board": [first_row, *[[0] * 4] * 3], "score": 0})


def board_of(referee):
    tiles = [int(tile) for tile in referee.observation_tensor(0)]
    return tuple(tuple(tiles[start : start + 4]) for start in range(0, 16, 4))


@pytest.mark.parametrize("seed", range(8))
def test_openspiel_agrees_on_every_move_of_a_game(seed):
    rng = random.Random(seed)
    referee = pyspiel.load_game("2048", {"max_tile": 131072}).new_initial_state()
    numbers = {referee.action_to_string(0, number).lower(): number for number in range(4)}

    def drop_new_tiles(board):
        for row, column in empty_cells(board_of(referee)):
            if tile := board[row][column]:
                referee.apply_action((row * 4 + column) * 2 + (tile == 4))

    state = RULES.start(rng)
    drop_new_tiles(state.board)
    while actions := RULES.actions(state):
        assert not referee.is_terminal()
        # OpenSpiel's own list leaves out some legal moves, so each is tried on a copy.
        assert actions == [
            move for move in DIRECTIONS if board_of(referee.child(numbers[move])) != state.board
        ]
        action = rng.choice([move for move in actions if move != "up"] or actions)
        state = RULES.step(state, action, rng)
        referee.apply_action(numbers[action])
        drop_new_tiles(state.board)
        assert (board_of(referee), referee.returns()[0]) == (state.board, state.score)
    assert referee.is_terminal()
