"""Positions of tic-tac-toe and ultimate, and a plain search to hold the quick ones against."""

import random
from functools import cache
from typing import get_args

from ai.player import Player
from ai.spec import choose
from games.tictactoe import TicTacToe
from games.ultimate import RuleSet, Ultimate
from tests.support.variants import random_states

CLASSIC, ULTIMATE = TicTacToe(), Ultimate()
RULE_SETS = get_args(RuleSet)
BOARDS = {"X": "XXX_OO___", "O": "OOO_XX___", "C": "XOXXOOOXX", "_": "_________"}


def classic(cells, player="X"):
    return CLASSIC.parse({"cells": cells, "player": player})


def ultimate(results="_________", boards=None, **fields):
    """Small boards that have these results, except for those that `boards` gives cell by cell."""
    cells = "".join((boards or {}).get(board, BOARDS[result]) for board, result in enumerate(results))
    return ULTIMATE.parse({"cells": cells, "player": "X", **fields})


def image(state, symmetry):
    """An ultimate position, turned or mirrored."""
    return state._replace(
        cells="".join(state.cells[9 * board + cell] for board in symmetry for cell in symmetry),
        results="".join(state.results[board] for board in symmetry),
        board=None if state.board is None else symmetry.index(state.board),
    )


@cache
def classic_states(first="X"):
    """Every position that can be reached."""
    level = {CLASSIC.start(random.Random(0), first=first)}
    states = []
    while level:
        states += sorted(level)
        level = {CLASSIC.play(state, action) for state in level for action in CLASSIC.actions(state)}
    return states


@cache
def endgames(rule_set, count=25, most_free=9):
    """From each of some random games, the first open position that is small enough to search in full.

    The games are standard ones, since under `stay` they would all end in one fresh board, which is a draw.
    """
    found, seed = [], 0
    while len(found) < count:
        states = random_states(ULTIMATE, seed)
        found += [s for s in states if 0 < len(ULTIMATE.actions(s._replace(board=None))) <= most_free][:1]
        seed += 1
    return [state._replace(rules=rule_set) for state in found]


@cache
def worth(rules, state, action):
    """100 less the plies to a forced win, the opposite for a loss, or 0. Nothing is pruned."""
    after = rules.play(state, action)
    if rules.outcome(after):
        return {state.player: 99, after.player: -99, None: 0}[rules.winner(after)]
    reply = max(worth(rules, after, answer) for answer in rules.actions(after))
    return -reply + (reply > 0) - (reply < 0)


def sign(value):
    return (value > 0) - (value < 0)


def player(rules, spec, seed=0):
    return Player(rules, choose(rules.name, spec, allow_files=True).create(), seed)


def values_in(decision):
    return {candidate.action: candidate.value for candidate in decision.insight.candidates}
