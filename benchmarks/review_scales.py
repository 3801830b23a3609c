"""Fits the review's scales to games that are played out, checks them on others, and reviews three players.

python -m benchmarks.review_scales fit|check|accuracy [TRIAL...]
"""

import argparse
import json
import time
from collections.abc import Iterator
from functools import cache
from random import Random
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from ai.insight import InsightJson
from ai.player import Player, play_match
from ai.review.accuracy import accuracy_of
from ai.review.judgement import judge, listed_json
from ai.review.report import moves_of, sample_of
from ai.review.scale import FittedScale, options_in, scale_of
from ai.spec import choose
from benchmarks.review_games import TRIALS, Trial, play, player_of
from games.match import opening
from games.registry import rules as rules_of

FIT_SEEDS, CHECK_SEEDS, ACCURACY_SEEDS = 1_000, 6_000_000, 6_500_000
SLIPS_JUDGED = 2
"""Times as often as other moves."""
BANDS = (0.2, 0.4, 0.6, 0.8)
RIDGE = 0.05
ACCURACY_GAMES = 3
ACCURACY_JUDGED = 120


class Sample(NamedTuple):
    seed: int
    state: Any
    action: Any
    insight: InsightJson
    result: float


@cache
def _judge_of(game: str, spec: str) -> Player:
    return player_of(game, spec, 0)


def insight_into(game: str, spec: str, state: Any) -> InsightJson:
    return _judge_of(game, spec).timed_move(state, explain=True).insight or {}


def samples(trial: Trial, seeds: range, spec: str, share: float) -> Iterator[Sample]:
    rules = rules_of(trial.game)
    for seed in seeds:
        moves, rng = list(play(trial, seed)), Random(-seed)
        states = [move.state for move in moves]
        for index, (state, action, is_slip) in enumerate(moves[:-1]):
            is_judged = rng.random() < share * (SLIPS_JUDGED if is_slip else 1)
            if is_judged and len(rules.actions(state)) > 1:
                result = trial.result(rules, states, index)
                if result is not None:
                    yield Sample(seed, state, action, insight_into(trial.game, spec, state), result)


def fit(trial: Trial) -> str:
    """Maximises the likelihood, with every weight but the constant's held at or below 0."""
    rules, scale = rules_of(trial.game), scale_of(trial.game)
    if not isinstance(scale, FittedScale):
        return "exact"
    rows, seeds = [], range(FIT_SEEDS, FIT_SEEDS + trial.games)
    share = trial.fit_share or trial.judged_share
    for _, state, action, insight, result in samples(trial, seeds, trial.fit_judge, share):
        options = options_in(insight)
        place = [option.action for option in options].index(listed_json(rules, state, action))
        rows.append(
            [result, scale.risk(state, options[place]), *scale.features(state, options, insight)[place]]
        )
    table = np.array(rows, float)
    results, risks, features = table[:, 0], table[:, 1], table[:, 2:]

    def cost(weights: Any) -> float:
        chances = np.clip((1 - risks) * expit(features @ weights), 1e-6, 1 - 1e-6)
        likelihood = results @ np.log(chances) + (1 - results) @ np.log1p(-chances)
        return float(RIDGE * weights[1:] @ weights[1:] - likelihood) / len(results)

    bounds = [(None, None), *[(None, 0)] * (features.shape[1] - 1)]
    weights = minimize(cost, np.zeros(len(bounds)), bounds=bounds, tol=1e-12).x.round(3).tolist()
    fitted = json.loads(scale.path.read_bytes()) if scale.path.exists() else {}
    scale.path.write_text(json.dumps(fitted | {scale.variant(state): weights}) + "\n")
    return f"{len(rows):,} moves | {weights}"


def check(trial: Trial) -> str:
    """Sets what the scale said against what happened, in five bands and overall."""
    rules, games = rules_of(trial.game), trial.games // 2
    seeds = range(CHECK_SEEDS, CHECK_SEEDS + games)
    rows = [
        (judgement.played, result)
        for _, state, action, insight, result in samples(trial, seeds, "champion", trial.judged_share)
        if (judgement := judge(rules, state, action, insight))
    ]
    said, happened = np.array(rows).T
    bands = [np.digitize(said, BANDS) == band for band in range(len(BANDS) + 1)]
    cells = [
        f"{said[at].mean():.0%}: {happened[at].mean():.0%} ({at.sum():,})" if at.any() else "" for at in bands
    ]
    error = sum(abs((said[at] - happened[at]).sum()) for at in bands) / len(said)
    explained = 1 - np.mean((said - happened) ** 2) / happened.var()
    return " | ".join([str(games), *cells, f"{100 * error:.1f}", f"{explained:.0%}"])


def accuracy(trial: Trial) -> str:
    """Reviews the first seat. In a game for two, it faces the textbook agent."""
    rules, cells = rules_of(trial.game), []
    for spec in ("champion", trial.textbook, "random"):
        figures = []
        for seed in range(ACCURACY_SEEDS, ACCURACY_SEEDS + ACCURACY_GAMES):
            agents = [
                choose(trial.game, each).create() for each in (spec, trial.textbook)[: len(rules.seats)]
            ]
            start = opening(rules, seed, **trial.settings[-1 if trial.game == "snake" else 0])
            match = play_match(rules, *agents, seed=seed, start=start, max_moves=trial.accuracy_moves)
            judged = []
            for index, weight in sample_of(moves_of(match, 0)[0], ACCURACY_JUDGED).items():
                state, action = match.seek(index).state, match.line.action_at(index)
                if judgement := judge(rules, state, action, insight_into(trial.game, "champion", state)):
                    judged.append((judgement, weight))
            if (figure := accuracy_of(judged)) is not None:
                figures.append(figure)
        cells.append(f"{fmean(figures):.0f} ({min(figures):.0f} to {max(figures):.0f})")
    return f"{cells[0]} | `{trial.textbook}`: {cells[1]} | {cells[2]}"


def main() -> None:
    tasks = {"fit": fit, "check": check, "accuracy": accuracy}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", choices=tasks)
    parser.add_argument("trials", nargs="*", metavar="TRIAL", help=f"any of {list(TRIALS)}; all by default")
    options = parser.parse_args()
    for name in options.trials or TRIALS:
        began = time.process_time()
        row = tasks[options.task](TRIALS[name])
        print(f"| {name} | {row} | {time.process_time() - began:.0f} s", flush=True)


if __name__ == "__main__":
    main()
