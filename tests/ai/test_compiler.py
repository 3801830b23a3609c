import pytest

from ai.kernels.compiler import reachable_sources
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
