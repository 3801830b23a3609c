from statistics import fmean

import numpy as np
import pytest

from ai.player import play_match
from ai.tetris.champion import Champion
from ai.tetris.cross_entropy import Distribution
from ai.training.run import Run, plan, plan_resumption
from games.errors import InputError
from games.match import opening
from tests.support.tetris import RULES

SMALL_WELL = {"rules": "research", "height": 6}


def test_the_search_finds_the_bottom_of_a_slanted_valley():
    rng, search = np.random.default_rng(0), Distribution(np.zeros(2), np.eye(2))
    for _ in range(60):
        x, y = (candidates := search.sample(rng, 20)).T
        search.refit(candidates, -100 * (x - y) ** 2 - (x + y - 6) ** 2, noise=np.full(2, 0.01))
    assert search.mean == pytest.approx([3, 3], abs=0.05)


def test_survival_is_learnt_from_nothing(tmp_path):
    def mean_lines():
        run.save(tmp_path / "mine.npz")
        agent = Champion(depth=1, weights=str(tmp_path / "mine.npz"))
        starts = [opening(RULES, seed, **SMALL_WELL) for seed in range(10)]
        return fmean(
            play_match(RULES, agent, seed=seed, start=starts[seed]).state.lines for seed in range(10)
        )

    run = Run(plan("tetris", "champion:population=16,effort=0.01", SMALL_WELL, seed=1))
    untrained = mean_lines()
    run.trainer.advance(160)
    assert untrained < 3 < 15 < mean_lines()


@pytest.mark.parametrize("settings", [SMALL_WELL, {}])
def test_a_run_resumed_in_mid_generation_ends_where_a_whole_one_does(tmp_path, settings):
    header = plan("tetris", "champion:population=4,effort=0.05", settings, seed=1)
    whole, first = Run(header), Run(header)
    [before] = whole.trainer.weights().values()
    whole.trainer.advance(12)
    first.trainer.advance(6)
    first.save_checkpoint(tmp_path / "mine.npz")
    second = Run(*plan_resumption("tetris", "champion", {}, None, tmp_path / "mine.npz"))
    second.trainer.advance(6)
    [[after], [resumed]] = whole.trainer.weights().values(), second.trainer.weights().values()
    assert (after == resumed).all()
    assert (after != before).all()


def test_a_run_cannot_change_its_rule_set(tmp_path):
    Run(plan("tetris", "champion", SMALL_WELL, seed=1)).save(tmp_path / "mine.npz")
    with pytest.raises(InputError, match="not trained under guideline rules"):
        Run(
            *plan_resumption(
                "tetris", "champion", {"rules": "guideline", "previews": 5}, None, tmp_path / "mine.npz"
            )
        )
