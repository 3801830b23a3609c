"""What each learner shows in its first minute in the lab: `python -m benchmarks.lab_learners [SEEDS]`."""

import sys
from time import process_time

from ai.registry import PACKAGES, trainers_of
from ai.training.request import check_request
from ai.training.run import Run
from ai.training.weights import Header

FIRST_PACE = 10**1.5
"""The lab's slider starts at this many times a learner's slowest pace."""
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


def main(seeds: int) -> None:
    print(f"The curve after {', '.join(map(str, MOMENTS))} s:")
    for game in PACKAGES:
        for agent, trainer in trainers_of(game).items():
            for seed in range(1, seeds + 1) if trainer.slowest_pace else ():
                figures = ", ".join(f"{score:,.1f}" for score in scores(game, agent, seed))
                print(f"{game} {agent}, seed {seed}: {figures} {trainer.score_unit}", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1)
