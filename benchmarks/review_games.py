"""The games against which the review's scales are fitted and checked, and the fallible players of them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from random import Random
from typing import Any, NamedTuple

from ai.agent import Turn
from ai.pacman.scale import MOVES
from ai.player import Player
from ai.snake.moves import landings
from ai.snake.scale import APPLES
from ai.spec import choose
from ai.tetris.scale import PIECES
from ai.tetris.textbook import Greedy
from ai.twenty48.scale import goal_of
from games.match import advance, opening
from games.registry import rules as rules_of
from games.rules import AnyRules, is_stalled
from games.twenty48 import largest_tile

_RANDOM_MARKS = 3

Result = Callable[[AnyRules, Sequence[Any], int], float | None]
"""What came of the move at an index among a game's states: 1 for the goal, and None if it is not known."""


class Trial(NamedTuple):
    """The player is `agent`, but for slips, which are moves picked at random."""

    game: str
    settings: Sequence[Mapping[str, Any]]
    agent: str
    slip_odds: Callable[[Any], float]
    result: Result
    games: int
    """To fit on. A check plays half as many."""
    judged_share: float
    """Of the moves that are not slips. Slips, which tell most about what a move costs, are judged oftener."""
    textbook: str
    slips: Callable[[AnyRules, Any], Sequence[Any]] = lambda rules, state: rules.actions(state)
    max_moves: int = 3000
    accuracy_moves: int = 200
    fit_judge: str = "champion"
    """A cheaper agent, where one gives the features that a fit needs. A check always asks the champion."""
    fit_share: float | None = None


class Played(NamedTuple):
    state: Any
    action: Any
    is_slip: bool


def player_of(game: str, spec: str, seed: int) -> Player:
    return Player(rules_of(game), choose(game, spec).create(), seed)


def play(trial: Trial, seed: int) -> Iterator[Played]:
    """Yields each move of a game, and then its last state with no action."""
    rules, rng = rules_of(trial.game), Random(seed)
    state = opening(rules, seed, **trial.settings[seed % len(trial.settings)])
    player = player_of(trial.game, trial.agent, seed)
    while not (rules.outcome(state) or is_stalled(rules, state) or state.moves >= trial.max_moves):
        is_slip = rng.random() < trial.slip_odds(state)
        action = rng.choice(trial.slips(rules, state)) if is_slip else player.move(state).action
        yield Played(state, action, is_slip)
        state = advance(rules, state, action, seed)
    yield Played(state, None, False)


def _next_tile(rules: AnyRules, states: Sequence[Any], index: int) -> float | None:
    if largest_tile(states[-1].board) >= goal_of(states[index]):
        return 1
    return 0 if rules.outcome(states[-1]) else None


def _next_apples(rules: AnyRules, states: Sequence[Any], index: int) -> float | None:
    if states[-1].score >= states[index].score + APPLES or rules.outcome(states[-1]) == "win":
        return 1
    return 0 if rules.outcome(states[-1]) else None


def _surviving(moves: int, is_lost: Callable[[AnyRules, Any], bool]) -> Result:
    def result(rules: AnyRules, states: Sequence[Any], index: int) -> float | None:
        if index + moves >= len(states) and not rules.outcome(states[-1]):
            return None
        return float(not any(is_lost(rules, state) for state in states[index + 1 : index + 1 + moves]))

    return result


def _winning(rules: AnyRules, states: Sequence[Any], index: int) -> float:
    winner = rules.winner(states[-1])
    return 0.5 if winner is None else float(winner == rules.seats[rules.mover(states[index])])


def _perfect_result(rules: AnyRules, states: Sequence[Any], index: int) -> float | None:
    """An exact scale speaks of perfect play, so a move that a random one follows says nothing of it."""
    return _winning(rules, states, index) if index + 1 >= _RANDOM_MARKS else None


def _plausible_placements(rules: AnyRules, state: Any) -> list[Any]:
    ranked = Greedy().rank(Turn(state, rules.actions(state), rules, Random(0), explain=False))
    return [placement for _, placement in ranked[:5]]


_UNCAUGHT = _surviving(MOVES, lambda rules, state: state.caught)
_NOT_TOPPED_OUT = _surviving(PIECES, lambda rules, state: rules.outcome(state) == "loss")

TRIALS = {
    "2048": Trial(
        "2048",
        [{}],
        "champion:depth=1",
        lambda state: min(200 / goal_of(state), 0.5),
        _next_tile,
        games=300,
        judged_share=0.03,
        fit_share=0.08,
        textbook="expectimax:depth=2",
        max_moves=20_000,
        accuracy_moves=1500,
    ),
    "snake": Trial(
        "snake",
        [{"width": 10, "height": 10}, {"width": 14, "height": 14}, {}],
        "q-learning:sensors=basic",
        lambda state: 0.05,
        _next_apples,
        games=300,
        judged_share=0.05,
        textbook="hamiltonian:shortcuts=true",
        slips=lambda rules, state: list(landings(state)) or rules.actions(state),
    ),
    **{
        f"tetris {name}": Trial(
            "tetris",
            [{"rules": name, "height": height, "goal": 0} for height in (20, 20, 14)],
            "greedy",
            lambda state: 0.5,
            _NOT_TOPPED_OUT,
            games=200,
            judged_share=0.06,
            textbook="dellacherie",
            slips=_plausible_placements,
            fit_judge="random",
            fit_share=0.3,
            max_moves=400,
        )
        for name in ("guideline", "research")
    },
    **{
        f"pacman {name}": Trial(
            "pacman",
            settings,
            "champion:nodes=100",
            lambda state: 0.2,
            _UNCAUGHT,
            games=games,
            judged_share=0.2,
            textbook="expectimax",
            max_moves=600,
        )
        for name, games, settings in [
            ("arcade", 30, [{"rules": "arcade"}]),
            ("random", 120, [{"layout": "small"}, {"layout": "medium"}]),
            (
                "directional",
                70,
                [{"layout": each, "ghost_policy": "directional"} for each in ("small", "medium")],
            ),
        ]
    },
    "tictactoe": Trial(
        "tictactoe",
        [{}],
        "champion",
        lambda state: state.moves < _RANDOM_MARKS,
        _perfect_result,
        200,
        1,
        "minimax:depth=2",
    ),
    "ultimate": Trial(
        "ultimate",
        [{}],
        "champion:nodes=2000",
        lambda state: 0.5 if state.moves < 12 else 0.05,
        _winning,
        games=200,
        judged_share=0.025,
        textbook="alphabeta",
        fit_judge="champion:nodes=40000",
        fit_share=0.05,
    ),
}
