"""Works out a results file's statistics from its games: the summaries, the ranking and the comparison."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from ai.arena.comparison import Sample, compare
from ai.arena.document import Comparison, Ranked, Summary
from ai.arena.estimates import CONFIDENCE
from ai.arena.plan import Conditions, Plan
from ai.arena.ranking import credited_scores, rank
from ai.arena.ratings import Rating, rate
from ai.arena.rows import Row
from ai.arena.summary import summarise
from ai.arena.verdict import sentences
from ai.arena.wording import number


class Analysis(NamedTuple):
    summaries: list[Summary]
    ranking: list[Ranked]
    comparison: Comparison


def analyse(plan: Plan, table: Sequence[Sequence[Row]]) -> Analysis:
    """Returns the statistics of each agent's games. An agent that has none yet is not ranked."""
    credited = _credited(table, plan.conditions)
    summaries = [summarise(rows, plan.conditions) for rows in credited]
    played = {index: rows for index, rows in enumerate(credited) if rows}
    labels = [plan.agents[index].label for index in played]
    games = list(played.values())
    samples = [
        Sample(label, [row.seed for row in rows], [row.score for row in rows])
        for label, rows in zip(labels, games, strict=True)
    ]
    ratings = _ratings(labels, games) if plan.round_robin else []
    values = [rating.value for rating in ratings] or [sample.mean for sample in samples]
    places = rank(values, [fmean(row.ended_in_fault for row in rows) for rows in games])

    ranking: list[Ranked] = []
    for agent, position in places:
        summary = summaries[list(played)[agent]]
        summary["rank"] = position
        ranking.append({"agent": labels[agent], "rank": position})
        if ratings:
            value, low, high = ratings[agent]
            summary["rating"] = {"value": value, "low": low, "high": high}
            ranking[-1].update({"rating": value, "low": low, "high": high})
    comparison = _comparison(plan, [samples[place.agent] for place in places])
    faulted = next((row for rows in games for row in rows if row.ended_in_fault), None)
    if faulted:
        comparison["fault_score"] = faulted.score
        comparison["sentences"].append(f"A game that ended in a fault counts as {number(faulted.score)}.")
    return Analysis(summaries, ranking, comparison)


def _credited(table: Sequence[Sequence[Row]], conditions: Conditions) -> list[list[Row]]:
    """Returns the games as they count. Besides the score, only lives are better for stopping early."""

    def forfeited(row: Row, score: float) -> Row:
        stats = {name: 0 if name == "lives" else value for name, value in row.stats.items()}
        return row.model_copy(update={"score": score, "stats": stats})

    return [
        [forfeited(row, score) if row.ended_in_fault else row for row, score in zip(*agent, strict=True)]
        for agent in zip(table, credited_scores(table, conditions), strict=True)
    ]


def _ratings(labels: Sequence[str], table: Sequence[Sequence[Row]]) -> list[Rating]:
    """Rates each game once, though both agents list it. One that both forfeited says nothing of either."""
    index_of = {label: index for index, label in enumerate(labels)}
    games = [
        (agent, rival, row)
        for agent, rows in enumerate(table)
        for row in rows
        if (rival := index_of[str(row.opponent)]) > agent and not (row.ended_in_fault and row.opponent_fault)
    ]
    points = [(agent, rival, row.score) for agent, rival, row in games]
    return rate(len(labels), points, [row.seed for *_, row in games])


def _comparison(plan: Plan, samples: Sequence[Sample]) -> Comparison:
    terms: Comparison = {"metric": "score", "confidence": CONFIDENCE, "fault_score": None}
    finished = sum(len(sample.values) for sample in samples)
    if plan.round_robin and 0 < finished < plan.games_per_agent * len(plan.agents):
        told = ["The agents have not all met yet, so the order may change and no gap is tested."]
        return {**terms, **compare([]), "sentences": told}
    opponent = plan.opponent.label if plan.opponent else None
    seats = len(plan.conditions.rules.seats)
    found = compare(samples, seats > 1, opponent is not None)
    return {**terms, **found, "sentences": sentences(samples, found, opponent, seats)}
