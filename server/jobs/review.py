"""The champion's verdict on a seat's moves in one line of a game."""

from collections.abc import Callable, Sequence
from time import monotonic

from games.match import PERSON, AnyMatch
from server.agents.remote import RemoteAgent

REVIEWED_MOVES = 600
"""Of a longer game, the last third of these are its last moves, and the rest are spread evenly."""
MISTAKES_LISTED = 8
_PROGRESS_SECONDS = 0.2


def review(
    agent: RemoteAgent, match: AnyMatch, seat: int, on_progress: Callable[[float], None]
) -> dict[str, object]:
    """Returns the standing after each judged move, and the worst mistakes. Raises AgentFailed."""
    rules, indexes = match.rules, sample_of(_moves_to_judge(match, seat))
    standing, mistakes, unit, reported = [], [], None, monotonic()
    for done, index in enumerate(indexes):
        match = match.seek(index)
        action = match.line.action_at(index)
        if judgement := agent.judge(match.state, action):
            unit = judgement.get("unit") or unit
            standing.append([index, judgement["standing"]])
        if cost := judgement.get("cost"):
            move = {"index": index, "played": rules.action_to_json(action), "cost": cost}
            advice = {"better": judgement.get("better"), "why": judgement.get("why")}
            mistakes.append((cost, {**move, **advice, "position": rules.position(match.state)}))
        if monotonic() > reported + _PROGRESS_SECONDS:
            reported = monotonic()
            on_progress(round(done / len(indexes), 3))
    worst = [mistake for _, mistake in sorted(mistakes, key=lambda each: -each[0])[:MISTAKES_LISTED]]
    return {"line": match.line_id, "unit": unit, "standing": standing, "mistakes": worst}


def sample_of(indexes: Sequence[int]) -> Sequence[int]:
    if len(indexes) <= REVIEWED_MOVES:
        return indexes
    last = REVIEWED_MOVES // 3
    spread, early = REVIEWED_MOVES - last, len(indexes) - last
    return [*(indexes[step * early // spread] for step in range(spread)), *indexes[early:]]


def _moves_to_judge(match: AnyMatch, seat: int) -> list[int]:
    """Returns the indexes of the person's moves in that seat, or of the agents' if the person made none."""
    runs = [(run, count) for run, count in match.line.counted_runs() if run.seat == seat]
    by_hand = [(run, count) for run, count in runs if run.mover.name == PERSON]
    return [index for run, count in by_hand or runs for index in range(run.first, run.first + count)]
