"""Finds a newcomer's puzzles in the champions' games: `python -m scripts.puzzles [GAME...]`."""

import sys

from msgspec import json

from ai.player import Player, play_match
from ai.registry import agents_of
from ai.review.judgement import judge
from ai.review.puzzle import Puzzle, starter_file
from ai.review.scale import FittedScale, Scale, scale_of
from games.game import Game
from games.match import opening
from games.registry import all_games, find_game
from games.rules import State

PUZZLES = 6
MAX_MOVES = 1500
POSITIONS_TRIED = 60
"""In each game, spread over its moves."""
OPPONENT = "medium"


def puzzle_at(game: Game, state: State) -> Puzzle | None:
    """Returns a puzzle if at most half of the moves are good, and a bad one is not simply fatal."""
    rules = game.rules
    insight = (
        Player(rules, agents_of(game.name)["champion"](), 0).timed_move(state, explain=True).insight or {}
    )
    scale = scale_of(game.name)
    rated = scale.rate(state, insight)
    for action, chance in rated:
        judgement = judge(rules, state, rules.legal_action(state, action), insight)
        is_tempting = scale.can_play(action) and (chance > 0 or not isinstance(scale, FittedScale))
        if judgement and judgement.advice and is_tempting and 2 * len(judgement.advice.good) <= len(rated):
            puzzle = Puzzle(game.name, rules.position(state), judgement)
            if puzzle.is_worthwhile:
                return puzzle
    return None


def clearest_puzzle(game: Game, seed: int) -> Puzzle | None:
    """Returns, from one game, the puzzle with the fewest answers."""
    rules, known = game.rules, agents_of(game.name)
    agents = [known[name]() for name in ("champion", OPPONENT)[: len(rules.seats)]]
    start = opening(rules, seed, **{**game.page_settings, **game.lobby_settings})
    match = play_match(rules, *agents, seed=seed, start=start, max_moves=MAX_MOVES)
    states = [state for state, action in match.history() if action is not None and not rules.mover(state)]
    found = filter(None, (puzzle_at(game, state) for state in states[:: len(states) // POSITIONS_TRIED + 1]))
    return min(found, key=_answers_and_gain, default=None)


def _answers_and_gain(puzzle: Puzzle) -> tuple[int, float]:
    assert puzzle.judgement.advice
    return len(puzzle.judgement.advice.good), -puzzle.judgement.loss


def main() -> None:
    for game in map(find_game, sys.argv[1:]) if sys.argv[1:] else all_games():
        if type(scale_of(game.name)) is Scale or game.rules.simultaneous:
            continue
        puzzles: dict[str, Puzzle] = {}
        for seed in range(10 * PUZZLES):
            if len(puzzles) < PUZZLES and (puzzle := clearest_puzzle(game, seed)):
                puzzles[puzzle.id] = puzzle
        starter_file(game.name).write_bytes(json.encode(list(puzzles.values())) + b"\n")
        print(f"{game.name}: {len(puzzles)} puzzles", flush=True)


if __name__ == "__main__":
    main()
