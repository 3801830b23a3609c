"""The geometry of the report's plots. Places are percentages, so that only the drawing stretches."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Literal, NamedTuple

from ai.arena.document import AgentEntry, Document, Estimate, Pair, PairedTest
from ai.arena.rows import FAULT_ENDINGS
from ai.arena.tables import describe_rating, ranked_agents
from ai.arena.wording import compact, mean_with_margin, number, p_value

BINS = 32
PAIRS_PLOTTED = 15

_MARGIN = 4
_MAX_TICKS = 6
_WIDE_RATIO = 30
"""Medians this many times apart call for a logarithmic axis."""


class Axis(NamedTuple):
    low: float
    high: float
    logarithmic: bool = False

    def place(self, value: float) -> float:
        value = min(max(value, self.low), self.high)
        if self.low == self.high:
            return 50
        low, at, high = (math.log(x) if self.logarithmic else x for x in (self.low, value, self.high))
        return round(_MARGIN + (100 - 2 * _MARGIN) * (at - low) / (high - low), 2)

    def ticks(self) -> list[tuple[float, str]]:
        return [(self.place(value), compact(value)) for value in self._round_values()]

    def _round_values(self) -> list[float]:
        if self.low == self.high:
            return [self.low]
        if self.logarithmic:
            powers = range(math.ceil(math.log10(self.low)), math.floor(math.log10(self.high)) + 1)
            return [10.0**power for power in powers]
        least = (self.high - self.low) / _MAX_TICKS
        power = 10.0 ** math.floor(math.log10(least))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)
        return [index * step for index in range(math.ceil(self.low / step), math.floor(self.high / step) + 1)]


class Bar(NamedTuple):
    left: float
    width: float
    height: float


class Strip(NamedTuple):
    """One row of a plot: an estimate with its interval, above which there may be a histogram."""

    label: str
    note: str
    tone: str
    centre: float
    low: float
    high: float
    bars: Sequence[Bar] = ()


class Plot(NamedTuple):
    title: str
    caption: str
    ticks: list[tuple[float, str]]
    strips: list[Strip]
    zero: float | None = None


def plots(document: Document) -> list[Plot]:
    if not ranked_agents(document):
        return []
    pairs = [(pair, test) for pair in document["comparison"]["pairs"] if (test := pair["paired"])]
    gaps = [_gaps(pairs[:PAIRS_PLOTTED], len(pairs))] if pairs else []
    return [
        _ratings(document) if document["round_robin"] else _distribution(document, "score", "Scores"),
        *gaps,
        _distribution(document, "moves", "Moves in a game"),
    ]


def _distribution(document: Document, field: Literal["score", "moves"], title: str) -> Plot:
    agents = ranked_agents(document)
    estimates = [agent["summary"][field] for agent in agents]
    low, high = min(each["min"] for each in estimates), max(each["max"] for each in estimates)
    medians = [each["median"] for each in estimates]
    axis = Axis(low, high, low > 0 and max(medians) > _WIDE_RATIO * min(medians))
    fault_score = document["comparison"]["fault_score"] or 0
    strips = []
    for agent, estimate in zip(agents, estimates, strict=True):
        values = [
            fault_score if field == "score" and game["outcome"] in FAULT_ENDINGS else game[field]
            for game in agent["games"]
        ]
        tone, bars = _tone(document, agent), _histogram([*map(axis.place, values)])
        strips.append(Strip(agent["agent"], mean_with_margin(estimate), tone, *_span(axis, estimate), bars))
    caption = "Bars count games. Under them is the mean, with its 95% interval."
    return Plot(title, caption + " The axis is logarithmic." * axis.logarithmic, axis.ticks(), strips)


def _ratings(document: Document) -> Plot:
    ranking = document["ranking"]
    axis = Axis(min(entry["low"] for entry in ranking), max(entry["high"] for entry in ranking))
    strips = []
    for agent in ranked_agents(document):
        rating = agent["summary"]["rating"]
        centre, low, high = map(axis.place, (rating["value"], rating["low"], rating["high"]))
        note = describe_rating(agent["summary"])
        strips.append(Strip(agent["agent"], note, _tone(document, agent), centre, low, high))
    caption = "Ratings with 95% intervals. A lead of 200 means three points in every four."
    return Plot("Ratings", caption, axis.ticks(), strips)


def _tone(document: Document, agent: AgentEntry) -> str:
    """Returns an agent's colour, which it keeps when it changes rank."""
    return f"series-{next(index for index, each in enumerate(document['agents']) if each is agent) % 5}"


def _gaps(pairs: Sequence[tuple[Pair, PairedTest]], total: int) -> Plot:
    ends = [0, *(end for _, test in pairs for end in (test["low"], test["high"]))]
    axis = Axis(min(ends), max(ends))
    strips = [
        Strip(
            f"{pair['a']} − {pair['b']}",
            _describe_gap(pair, test),
            "real" if pair["differs"] else "noise",
            *_span(axis, test),
        )
        for pair, test in pairs
    ]
    caption = "The mean gap on a shared seed, with its own 95% interval. The verdict allows for all pairs."
    if total > len(pairs):
        caption += f" These are the first {len(pairs)} of {total} pairs; the JSON results have them all."
    return Plot("Gaps in score", caption, axis.ticks(), strips, axis.place(0))


def _describe_gap(pair: Pair, test: PairedTest) -> str:
    tukey = f" (Tukey {p_value(pair['tukey']['p'])})" if pair["tukey"] else ""
    return f"{number(test['mean'])}, {'real' if pair['differs'] else 'may be noise'}{tukey}"


def _span(axis: Axis, estimate: Estimate | PairedTest) -> tuple[float, float, float]:
    mean, low, high = estimate["mean"], estimate["low"], estimate["high"]
    if low is None or high is None:
        low = high = mean
    return axis.place(mean), axis.place(low), axis.place(high)


def _histogram(places: Sequence[float]) -> list[Bar]:
    width = (100 - 2 * _MARGIN) / BINS
    counts = Counter(round((place - _MARGIN) / width) for place in places)
    tallest = max(counts.values())
    return [
        Bar(round(_MARGIN + (index - 0.45) * width, 2), round(0.9 * width, 2), max(0.03, count / tallest))
        for index, count in sorted(counts.items())
    ]
