"""What each learner shows in its first minute in the lab: `python -m benchmarks.lab_learners [GAME]...`."""

import sys
from time import process_time

from ai.registry import PACKAGES, trainers_of
from ai.training.request import check_request
from ai.training.run import Run
from ai.training.weights import Header

FIRST_PACE = 10**1.5
"""The lab's slider starts at this many times a learner's slowest pace."""
SEED = 1
MOMENTS = (2, 10, 30, 60)


def scores(game: str, agent: str, seed: int) -> list[float]:
    """Returns the mean of the curve's newest points at each moment. Training counts in CPU time."""
    trainer = trainers_of(game)[agent]
    assert trainer.slowest_pace
    run = Run(
        Header(**check_request(game, agent, trainer.lab_parameters, trainer.lab_settings, seed)._asdict())
    )
    pace, began, curve, shown = trainer.slowest_pace * FIRST_PACE, process_time(), [], []
    for moment in MOMENTS:
        while max(run.steps / pace, process_time() - began) < moment:
            if (score := run.advance(max(1, round(pace / 10))).score) is not None:
                curve.append(score)
        newest = curve[-max(1, len(curve) // 10) :]
        shown.append(sum(newest) / len(newest))
    return shown


def main(games: list[str]) -> None:
    print(f"The curve after {', '.join(map(str, MOMENTS))} s:")
    for game in games:
        for agent, trainer in trainers_of(game).items():
            if trainer.slowest_pace:
                figures = ", ".join(f"{score:,.1f}" for score in scores(game, agent, SEED))
                print(f"{game} {agent}: {figures} {trainer.score_unit}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:] or list(PACKAGES))
