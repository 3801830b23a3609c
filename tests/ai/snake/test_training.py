import numpy as np
import pytest

from ai.kernels.chance import new_stream
from ai.snake.genetics import Breeder
from ai.snake.kernels.practice import new_practice
from ai.snake.kernels.q_learning import Rates, learn
from ai.snake.sensors import BASIC
from ai.spec import choose
from ai.training.run import Run, plan, plan_resumption
from games.errors import InputError
from tests.support.snake import played_out

BOARD = {"width": 8, "height": 8}
LEARNERS = [
    "q-learning:sensors=basic",
    "q-learning:sensors=rich",
    "neuroevolution:sensors=basic,evolution=classic,population=60",
    "neuroevolution:sensors=rich,evolution=elite,population=30,hidden=8",
]


def trained(spec, steps, slices=1, seed=1):
    run = Run(plan("snake", spec, BOARD, seed))
    for _ in range(slices):
        run.steps += run.trainer.advance(steps // slices).steps
    return run


def same(first, second):
    return first.keys() == second.keys() and all(np.array_equal(first[key], second[key]) for key in first)


@pytest.mark.parametrize("spec", LEARNERS)
def test_a_short_run_learns_to_eat_and_its_file_plays(spec, tmp_path):
    def mean_apples(steps):
        trained(spec, steps).save(tmp_path / "run.npz")
        choice = choose("snake", f"{spec.split(':')[0]}:weights={tmp_path / 'run.npz'}", allow_files=True)
        return sum(played_out(choice.create(), seed, **BOARD).score for seed in range(8)) / 8

    assert mean_apples(1) < 3
    assert mean_apples(1_500_000) > 10


@pytest.mark.parametrize("spec", LEARNERS)
def test_the_result_depends_on_the_seed_and_not_on_the_pace(spec):
    at_once, slowly = trained(spec, 150_000), trained(spec, 150_000, slices=3000)
    assert at_once.steps == slowly.steps == 150_000
    assert same(at_once.trainer.checkpoint(), slowly.trainer.checkpoint())
    assert not same(at_once.trainer.checkpoint(), trained(spec, 150_000, seed=2).trainer.checkpoint())


@pytest.mark.parametrize("from_checkpoint", [True, False])
@pytest.mark.parametrize("spec", LEARNERS[::3])
def test_resuming_keeps_what_was_learnt(spec, from_checkpoint, tmp_path):
    run, path = trained(spec, 200_000), tmp_path / "run.npz"
    run.save(path)
    if from_checkpoint:
        run.save_checkpoint(path)
    resumed = Run(*plan_resumption("snake", spec, {}, None, path)).trainer
    assert same(resumed.weights(), run.trainer.weights())
    assert same(resumed.checkpoint(), run.trainer.checkpoint()) == from_checkpoint
    assert resumed.advance(100_000).score > 3


@pytest.mark.parametrize(
    ("spec", "change"), [(LEARNERS[0], "q-learning:sensors=rich"), (LEARNERS[3], "neuroevolution:hidden=9")]
)
def test_a_run_cannot_be_resumed_in_another_shape(spec, change, tmp_path):
    trained(spec, 10).save(tmp_path / "run.npz")
    with pytest.raises(InputError, match="so it cannot go on with"):
        Run(*plan_resumption("snake", change, {}, None, tmp_path / "run.npz"))


def test_one_move_makes_the_usual_update():
    table = np.tile(np.array([1, 2, 0], np.float32), (BASIC.situations, 1))
    practice = new_practice(BASIC, {"width": 60, "height": 60, "start_length": 3})
    learn(practice, table, Rates(0.5, 0.9, 0.0, 1), new_stream(0), 1, 1)
    assert table[table[:, 1] != 2].tolist() == [[1, pytest.approx(2 + 0.5 * (0.9 * 2 - 2)), 0]]


def test_classic_children_are_blends_of_parents_chosen_by_fitness():
    genomes = np.repeat(np.array([[0, 0], [1, 2], [50, -50]], np.float32), 100, axis=0)
    children = Breeder(np.random.default_rng(0), 0, 1).classic(genomes, np.repeat([20.0, 20.0, 0.0], 100))
    assert children[:, 1] == pytest.approx(2 * children[:, 0])
    assert 0.35 < np.mean((children[:, 0] > 0.001) & (children[:, 0] < 0.999)) < 0.65


def test_elite_children_take_genes_from_the_top_tenth_and_the_best_is_unchanged():
    genomes = np.repeat(np.arange(100, dtype=np.float32)[:, None], 50, axis=1)
    children = Breeder(np.random.default_rng(0), 0.2, 0.01).elite(genomes, np.arange(100.0))
    assert children[0].tolist() == [99] * 50
    assert set(children.round().ravel()) == set(range(90, 100))
    assert max(len(set(child.round())) for child in children) == 2
    assert np.mean(children[1:] != children[1:].round()) == pytest.approx(0.2, abs=0.03)
