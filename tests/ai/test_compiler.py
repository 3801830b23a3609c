import subprocess
import sys

import pytest

from ai.kernels.compiler import reachable_sources
from ai.registry import PACKAGES, folder_of
from tests.support.command import ROOT


@pytest.mark.parametrize(
    ("game", "source"),
    [
        ("ultimate", "ai/tictactoe/bitboard.py"),
        ("snake", "ai/snake/sensors.py"),
        ("twenty48", "games/chance.py"),
        ("twenty48", "games/grid.py"),
        ("pacman", "games/pacman/levels.py"),
    ],
)
def test_the_kernel_cache_is_keyed_on_files_whose_constants_are_compiled_in(game, source):
    assert ROOT / source in reachable_sources(ROOT / "ai" / game / "kernels")


def test_editing_one_game_leaves_another_s_kernels_compiled():
    assert not [path for path in reachable_sources(ROOT / "ai/twenty48/kernels") if "tetris" in path.parts]


@pytest.mark.parametrize("game", [game for game in PACKAGES if (folder_of(game) / "kernels").is_dir()])
def test_a_prepared_agent_compiles_nothing_while_it_plays(game):
    """A new process is needed, since in this one other tests have called the kernels."""
    script = f"""
from numba.core.event import install_recorder
from ai.player import Player
from ai.registry import agents_of
from tests.support.variants import random_states, variants

for name in {{"champion", "fast-mcts", "q-learning", "neuroevolution", "n-tuple"}} & set(agents_of({game!r})):
    for rules, settings in (each.values for each in variants() if each.values[0].name == {game!r}):
        agent = agents_of({game!r})[name]()
        agent.nodes = agent.playouts = 1000
        player = Player(rules, agent, 0)
        with install_recorder("numba:compiler_lock") as compiled:
            for state in random_states(rules, 1, 80, **settings)[::-6]:
                for _ in range(2):
                    if rules.actions(state):
                        state = rules.step(state, player.move(state, explain=True).action, player.rng)
        assert not compiled.buffer, f"{{name}} compiled under {{settings}}"
"""
    subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=True)
