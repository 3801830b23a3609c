import pytest
from pettingzoo.test import api_test, seed_test

from games.errors import InputError
from games.replay import read_replay
from pentacade import make_pettingzoo


@pytest.mark.filterwarnings("ignore:Observation")  # Its advice against the Dict that its own games use.
@pytest.mark.parametrize("game", ["tictactoe", "ultimate"])
def test_it_passes_pettingzoos_tests(game):
    api_test(make_pettingzoo(game), num_cycles=100)
    seed_test(lambda: make_pettingzoo(game, first="O"), num_cycles=20)


def final_rewards(env, cells):
    env.reset()
    cells, rewards = iter(cells), {}
    for agent in env.agent_iter():
        _, rewards[agent], terminated, _, _ = env.last()
        env.step(None if terminated else next(cells))
    return rewards


def test_each_side_gets_its_own_result_and_the_game_is_a_replay(tmp_path):
    env = make_pettingzoo("tictactoe", first="O")
    assert env.observe("player_0")["action_mask"].sum() == 0
    assert final_rewards(env, [0, 3, 1, 4, 2]) == {"player_0": -1, "player_1": 1}
    env.save_replay(tmp_path / "game.json")
    assert read_replay((tmp_path / "game.json").read_bytes()).state.cells == "OOOXX____"


def test_a_taken_cell_loses_and_one_off_the_board_is_refused():
    env = make_pettingzoo("tictactoe")
    with pytest.raises(InputError, match="from 0 to 8"):
        env.step(-1)
    assert final_rewards(env, [0, 0]) == {"player_0": 0, "player_1": -1}


def test_a_game_for_one_is_refused():
    with pytest.raises(InputError, match="use make_env"):
        make_pettingzoo("snake")
