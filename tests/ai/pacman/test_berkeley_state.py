"""The course's GameState, held equal to our rules and to games recorded from the course's engine."""

import copy
import json
import pickle
from collections import Counter
from random import Random

import pytest

from ai.pacman.berkeley import util
from ai.pacman.berkeley.board import ACTIONS
from ai.pacman.berkeley.game import Actions, Grid
from ai.pacman.berkeley.pacman import game_state
from games.pacman import classroom
from tests.support.berkeley import berkeley_files, needs_berkeley
from tests.support.pacman import RULES
from tests.support.variants import random_states

NAMES = {action: name for name, action in ACTIONS.items()}


def start(*rows, **settings):
    return RULES.start_from_file("\n".join(rows).encode(), Random(0), **settings)


def test_it_has_the_courses_coordinates_and_orders():
    view = game_state(start("%%%%%%", "%o. G%", "%.P.%%", "%% o%%", "%%%%%%"))
    assert (view.getPacmanPosition(), view.getGhostPositions(), view.getNumAgents()) == ((2, 2), [(4, 3)], 2)
    assert view.getLegalActions() == ["West", "Stop", "East", "North", "South"]
    assert view.getLegalActions() == Actions.getPossibleActions(
        view.getPacmanState().configuration, view.getWalls()
    )
    assert view.getFood().asList() == [(1, 2), (2, 3), (3, 2)]
    assert view.getCapsules() == [(3, 1), (1, 3)]
    assert view.hasWall(1, 1) and not view.getWalls()[1][3] and view.data.layout.height == 5

    after = view.generateSuccessor(0, "West").generateSuccessor(0, "North").generateSuccessor(1, "West")
    ghost = after.getGhostState(1)
    assert (ghost.getPosition(), ghost.getDirection(), ghost.scaredTimer) == ((3.5, 3), "West", 39)
    assert (after.getScore(), after.getNumFood(), after.hasFood(1, 2)) == (8, 2, False)
    assert (view.getScore(), view.getNumFood(), view.hasFood(1, 2)) == (0, 3, True)
    assert len({after, copy.deepcopy(after), pickle.loads(pickle.dumps(after)), after.deepCopy(), view}) == 2
    with pytest.raises(ValueError, match="agent 1 cannot play 'Stop'"):
        view.generateSuccessor(1, "Stop")
    assert view.generateSuccessor(-1, "West") == view.generateSuccessor(1, "West")
    with pytest.raises(IndexError):
        view.getGhostPosition(0)


def test_a_round_of_single_moves_is_a_round_of_our_rules():
    seen = Counter()
    for seed in range(150):
        rng, state = Random(seed), start("%%%%%%%", "%.oPo %", "% % % %", "%G o G%", "%%%%%%%")
        while actions := RULES.actions(state):
            view, chosen, action = game_state(state), {}, rng.choice(actions)
            assert {ACTIONS[name] for name in view.getLegalActions()} == set(actions)
            view = view.generatePacmanSuccessor(NAMES[action])
            for ghost in (1, 2):
                if legal := view.getLegalActions(ghost):
                    chosen[ghost - 1] = rng.choice(legal), {ACTIONS[name] for name in legal}
                    view = view.generateSuccessor(ghost, chosen[ghost - 1][0])

            def choose(index, ways, _odds, chosen=chosen):
                assert set(ways) == chosen[index][1]
                return ACTIONS[chosen[index][0]]

            before, state = state, classroom.play_round(state, action, choose)
            assert view == game_state(state)
            assert (view.isWin(), view.isLose()) == (RULES.outcome(state) == "win", state.caught)
            seen.update([RULES.outcome(state), 150 < state.score - before.score < 450 and "ate a ghost"])
    assert seen["win"] and seen["loss"] and seen["ate a ghost"]


@needs_berkeley
@pytest.mark.parametrize("number", range(1, 25))
def test_it_follows_a_trace_one_mover_at_a_time(number):
    (path,) = berkeley_files(f"traces/{number:02}_*.json")
    trace = json.loads(path.read_text())
    view = game_state(start(*trace["rows"], ghost_count=trace["num_ghosts"]))
    top = view.getWalls().height - 1
    for step in trace["steps"]:
        assert {ACTIONS[name] for name in view.getLegalActions(step["agent"])} == set(step["legal"])
        view = view.generateSuccessor(step["agent"], NAMES[step["action"]])
        ghosts = [(*ghost.getPosition(), ghost.scaredTimer) for ghost in view.getGhostStates()]
        assert [[top - y, x, timer] for x, y, timer in ghosts] == step["ghosts"]
        assert view.getPacmanPosition() == (step["pacman"][1], top - step["pacman"][0])
        assert (view.getScore(), view.getFood().count()) == (step["score"], step["food_left"])
        assert (view.isWin(), view.isLose()) == (step["outcome"] == "win", step["outcome"] == "lose")


def test_an_arcade_position_is_a_closed_maze_in_which_everyone_can_move():
    first = RULES.start(Random(0), rules="arcade")
    maze = first.board
    states = [state for state in random_states(RULES, 1, 200, rules="arcade") if not state.caught]
    states += [first._replace(pacman=cell) for cell in maze.tunnels]
    states += [
        first._replace(ghosts=(first.ghosts[0]._replace(at=cell, eyes=eyes),))
        for cell in (*maze.way_out, *maze.tunnels)
        for eyes in (False, True)
    ]
    for state in [*states, first._replace(pellets=0)]:
        view = game_state(state)
        walls = view.getWalls()
        assert all(walls[0]) and all(walls[-1])
        assert {"stop"} < {ACTIONS[name] for name in view.getLegalActions()} <= set(RULES.actions(state))
        for agent in range(view.getNumAgents()):
            after = view.generateSuccessor(agent, view.getLegalActions(agent)[0])
            assert not any(walls[int(x)][int(y)] for x, y in after.getGhostPositions())


def test_the_containers_pop_in_their_orders():
    def popped(container, *pushes):
        for push in pushes:
            container.push(*push)
        return "".join(container.pop() for _ in iter(container.isEmpty, True))

    assert popped(util.Stack(), *"abc") == "cba" and popped(util.Queue(), *"abc") == "abc"
    assert popped(util.PriorityQueueWithFunction(ord), *"bca") == "abc"
    queue = util.PriorityQueue()
    for item, priority in [("a", 2), ("b", 2), ("c", 3), ("c", 1), ("a", 9)]:
        queue.update(item, priority)
    assert popped(queue) == "cab"


def test_a_counter_and_a_grid_behave_as_the_course_describes():
    counter = util.Counter({"a": 1})
    counter["b"] += 3
    assert (counter.argMax(), counter * counter, counter - {"c": 2}) == ("b", 10, {"a": 1, "b": 3, "c": -2})
    assert util.normalize(counter) == {"a": 0.25, "b": 0.75} and counter["b"] == 3
    assert util.chooseFromDistribution(util.Counter({"never": 0, "always": 1})) == "always"
    grid = Grid(3, 2)
    twin = grid.copy()
    grid[2][1] = True
    assert (str(grid), grid.count(), twin.count(False)) == ("FFT\nFFF", 1, 6)
