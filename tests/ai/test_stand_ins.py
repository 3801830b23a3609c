"""The agents that play while a champion compiles. `benchmarks/stand_ins.py` measures them on more games."""

import subprocess
import sys

import numpy as np
import pytest

from ai.player import Player, play_match
from ai.registry import PACKAGES, folder_of, package_of
from ai.spec import choose
from ai.tetris.fitness import ragged_rows
from games.match import opening
from games.registry import rules
from tests.support.command import ROOT

COMPILED_GAMES = [game for game in PACKAGES if (folder_of(game) / "kernels").is_dir()]


def stand_in(game):
    return choose(game, package_of(game).STAND_IN).create()


def states_played(game, start, moves, seed=1):
    match = play_match(rules(game), stand_in(game), seed=seed, start=start, max_moves=moves)
    return [state for state, _ in match.history()]


def test_every_compiled_game_has_a_stand_in_that_plays_without_numba():
    script = f"""
import sys
from ai.player import Player
from ai.registry import package_of
from ai.spec import choose
from games.match import opening
from games.registry import rules

for game in {COMPILED_GAMES}:
    player = Player(rules(game), choose(game, package_of(game).STAND_IN).create(), 0)
    assert player.move(opening(rules(game), 0), explain=True).insight.why
assert "numba" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=True)


@pytest.mark.parametrize("settings", [{"rules": "arcade"}, {}, {"ghost_policy": "directional"}], ids=str)
def test_pacman_eats_and_is_not_caught(settings):
    states = states_played("pacman", opening(rules("pacman"), 1, **settings), 200)
    assert not any(state.caught for state in states)
    assert states[-1].score > 1000


def test_pacman_leaves_a_pellet_in_a_dead_end_that_a_ghost_would_close():
    maze = ["%%%%%%%%%%%", "%.  P  G  %", "%%%% %%%% %", "%%%%     .%", "%%%%%%%%%%%"]
    pacman = rules("pacman")
    state = pacman.parse({"maze": maze, "ghosts": [{"at": [1, 7], "heading": "left"}]})
    decision = Player(pacman, stand_in("pacman"), 0).move(state, explain=True)
    survived = {candidate.action: candidate.value for candidate in decision.insight.candidates}
    assert next(iter(survived)) == "left"
    assert survived["left"] < survived[decision.action]


def test_2048_mostly_survives_a_crowded_board_whichever_corner_holds_the_large_tiles():
    """Plain `expectimax`, which pulls them to the bottom left, loses most of these."""
    board = [[8192, 2048, 1024, 512], [16, 32, 128, 256], [4, 2, 0, 0], [2, 0, 0, 0]]
    starts = [rules("2048").parse({"board": np.rot90(board, turns).tolist()}) for turns in range(12)]
    assert (
        sum(states_played("2048", start, 175, seed)[-1].moves == 175 for seed, start in enumerate(starts))
        >= 9
    )


@pytest.mark.parametrize("rule_set", ["guideline", "research"])
def test_tetris_digs_down_from_a_ragged_stack(rule_set):
    tetris, rows = rules("tetris"), ragged_rows(np.random.default_rng(1), 12)
    start = tetris.parse(tetris.position(opening(tetris, 1, rules=rule_set)) | {"rows": rows})
    end = states_played("tetris", start, 88)[-1]
    assert end.moves == 88
    assert len(end.rows) < len(rows)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("side", [9, 12])
def test_snakes_champion_wins_from_where_the_stand_in_leaves_it(side, seed):
    snake, champion = rules("snake"), choose("snake", "champion").create()
    handed_over = states_played("snake", opening(snake, seed, width=side, height=side), 500, seed)[-1]
    assert handed_over.moves == 500
    assert snake.outcome(play_match(snake, champion, seed=seed, start=handed_over).state) == "win"
