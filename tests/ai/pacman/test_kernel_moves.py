from collections import Counter
from random import Random

import numpy as np
import pytest

from ai.pacman.kernels.game import GAME, PLAYING, pack
from ai.pacman.kernels.moves import ghost_ways, move_ghost, move_pacman, odds_of, play_round
from ai.pacman.kernels.tables import STAY, graph_of, tables_of
from games.pacman.state import ACTIONS
from tests.support.pacman import RULES, arcade, classroom, edited, start

CROWDED = ("%%%%%%%%%", "%G o.o G%", "%.%o%o%.%", "%o..P..o%", "%.%%o%%.%", "%G.o.o.G%", "%%%%%%%%%")
HOUSE = (
    "%%%%%.%%%%%",
    "%o...1...o%",
    "%.%%%-%%%.%",
    "%.%2 3 4%.%",
    "%.%%%%%%%.%",
    " ...o.o... ",
    "%o%%%P%%%o%",
    "%.........%",
    "%%%%%.%%%%%",
)
STARTS = {
    "random": classroom(*CROWDED),
    "directional": classroom(*CROWDED, ghost_policy="directional"),
    "large": start(layout="large", ghost_policy="directional"),
    "arcade": start(rules="arcade"),
    "late arcade": edited(start(rules="arcade"), level=9, clock=30),
    "house and tunnels": arcade(*HOUSE, clock=40),
    "no fright": arcade(*HOUSE, level=17, clock=200),
    "no house": arcade(*CROWDED, level=4),
}
FIELDS = [name for name in GAME.names if name != "bounty"]


def packed(state):
    stack = np.zeros(1, GAME)
    pack(state, stack)
    return stack


def contents(stack):
    return tuple(stack[name].tobytes() for name in FIELDS)


def kernel_successors(state, action):
    tables, first = tables_of(state), packed(state)
    move_pacman(tables, first[0], ACTIONS.index(action))
    lines = [(1.0, first)]
    for ghost in range(len(state.ghosts)):
        lines = [
            (odds * share, after) for odds, stack in lines for share, after in replies(tables, stack, ghost)
        ]
    found = Counter()
    for odds, stack in lines:
        found[contents(stack)] += odds
    return found


def replies(tables, stack, ghost):
    if stack[0]["status"] != PLAYING:
        yield 1.0, stack
        return
    ways, favoured = ghost_ways(tables, stack[0], ghost)
    for way in range(STAY + 1):
        if ways >> way & 1:
            after = stack.copy()
            move_ghost(tables, after[0], ghost, way)
            yield odds_of(way, ways, favoured), after


def wander(first, rounds):
    """Mostly keeps going and dodges, so that games get as far as frights, fruit and cleared levels."""
    rng, state = Random(1), first
    for _ in range(rounds):
        while state.caught or state.cleared:
            state = first if RULES.outcome(state) else RULES.step(state, "stop", rng)
        tries = [(action, RULES.step(state, action, rng)) for action in RULES.actions(state)]
        action, after = max(
            tries,
            key=lambda tried: (
                rng.random() * 3
                + (tried[0] == state.heading)
                + 3 * (tried[1].idle_moves == 0)
                - 2 * tried[1].caught
            ),
        )
        yield state, action
        state = after


@pytest.mark.parametrize("name", STARTS)
def test_every_outcome_and_its_odds_equal_the_rules(name):
    for state, action in wander(STARTS[name], 500):
        expected = Counter()
        for odds, after in RULES.successors(state, action):
            expected[contents(packed(after))] += odds
        assert kernel_successors(state, action) == pytest.approx(expected), RULES.position(state)


def test_numbered_futures_follow_the_ghosts_odds():
    state = classroom("%%%%%%%", "%P . %%", "%%% G %", "%%%% %%", "%%%%%%%", ghost_policy="directional")
    tables, cells = tables_of(state), graph_of(state.board, False).cells
    landings = Counter()
    for future in range(2000):
        stack = packed(state)
        play_round(tables, stack[0], STAY, future)
        landings[cells[stack[0]["at"][0]]] += 1 / 2000
    expected = {after.ghosts[0].at: odds for odds, after in RULES.successors(state, "stop")}
    assert landings == pytest.approx(expected, abs=0.03)
