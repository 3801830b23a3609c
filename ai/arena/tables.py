"""The tables and sentences of a results file, which the terminal and the HTML report both show."""

from collections import Counter
from collections.abc import Callable, Mapping
from typing import NamedTuple

from ai.arena.document import AgentEntry, Document, FaultEntry, Summary
from ai.arena.results import is_two_player
from ai.arena.wording import counted, mean_with_ends, mean_with_margin, number, p_value, rate_with_interval

_MILESTONES_SHOWN = 6
_CUTOFFS = {"no-progress": "cut off for making no progress", "max-moves": "cut off at the move limit"}


class Table(NamedTuple):
    """The first column holds numbers, such as ranks, and the second names."""

    title: str
    headings: list[str]
    rows: list[list[str]]


class Incident(NamedTuple):
    agent: str
    kind: str
    text: str
    traceback: str = ""


def ranked_agents(document: Document) -> list[AgentEntry]:
    played = [agent for agent in document["agents"] if agent["games"]]
    return sorted(played, key=lambda agent: agent["summary"]["rank"])


def describe_conditions(document: Document) -> str:
    parts = [f"{key}={value}" for key, value in document["settings"].items() if value is not None]
    if document["start"]:
        parts.append(f"from {document['start_name'] or 'a given position'}")
    if document["round_robin"]:
        games = document["games_per_agent"] // (len(document["agents"]) - 1)
        parts.append(f"a round robin of {counted(games, 'game')} a pair from seed {document['seed']}")
    else:
        parts.append(f"{counted(document['games_per_agent'], 'game')} each from seed {document['seed']}")
    if document["opponent"]:
        parts.append(f"against {document['opponent']}")
    if document["max_moves"]:
        parts.append(f"at most {counted(document['max_moves'], 'move')}")
    return ", ".join(parts)


def describe_anova(document: Document) -> str | None:
    anova = document["comparison"]["anova"]
    return f"One-way ANOVA on scores: F = {number(anova['f'])}, {p_value(anova['p'])}." if anova else None


def describe_rating(summary: Summary) -> str:
    rating = summary["rating"]
    return f"{round(rating['value']):,} ± {rating['high'] - rating['value']:,.0f}"


def tables(document: Document) -> list[Table]:
    agents = ranked_agents(document)
    if not agents:
        return []
    score = mean_with_ends if is_two_player(document) else mean_with_margin
    columns: dict[str, Callable[[Summary], str]] = {"score": lambda it: score(it["score"])}
    if document["round_robin"]:
        columns = {"rating": describe_rating, **columns}
    elif document["opponent"] or any(agent["summary"]["wins"]["rate"] for agent in agents):
        columns["wins"] = lambda it: rate_with_interval(it["wins"])
    columns["outcomes"] = lambda it: ", ".join(f"{count:,} {name}" for name, count in it["outcomes"].items())
    columns["ms a move"] = lambda it: number(it["ms_per_move"])
    # A two-player game's own figures belong to the seats, which were swapped.
    names = dict.fromkeys(
        name for agent in agents for name in agent["summary"]["stats"] if not is_two_player(document)
    )
    milestones = [name for name in names if name in agents[0]["summary"]["reached"]]
    figures = {name.replace("_", " "): _figure(name) for name in names if name not in milestones}
    if not document["round_robin"]:
        (figures or columns)["moves"] = lambda it: mean_with_margin(it["moves"])

    found = [_table("Means and rates, with 95% intervals", agents, columns)]
    found += [_table("The game's own figures", agents, figures)] if figures else []
    return found + [_milestones(agents, name) for name in milestones]


def incidents(document: Document) -> list[Incident]:
    """Returns faults and cutoffs, one for each agent and kind, with the first game that showed it."""
    found = []
    for agent in document["agents"]:
        counts: Counter[tuple[str, str]] = Counter()
        firsts: dict[tuple[str, str], tuple[int, FaultEntry]] = {}
        for game in agent["games"]:
            reason = game.get("cutoff")
            cutoff = FaultEntry(kind=reason, message=_CUTOFFS[reason]) if reason else None
            sources = [(agent["agent"], game.get("fault")), (agent["agent"], cutoff)]
            if document["opponent"]:
                sources.append((f"{document['opponent']} (opponent)", game.get("opponent_fault")))
            for name, fault in sources:
                if fault:
                    counts[name, fault["kind"]] += 1
                    firsts.setdefault((name, fault["kind"]), (game["seed"], fault))
        for (name, kind), (seed, fault) in firsts.items():
            text = f"{fault['message']} ({counted(counts[name, kind], 'game')}, first on seed {seed})"
            found.append(Incident(name, kind, text, fault.get("traceback", "")))
    return found


def _table(title: str, agents: list[AgentEntry], columns: Mapping[str, Callable[[Summary], str]]) -> Table:
    rows = [[*_heads(agent), *(cell(agent["summary"]) for cell in columns.values())] for agent in agents]
    return Table(title, ["rank", "agent", *columns], rows)


def _heads(agent: AgentEntry) -> list[str]:
    return [str(agent["summary"]["rank"]), agent["agent"]]


def _figure(name: str) -> Callable[[Summary], str]:
    return lambda summary: mean_with_margin(summary["stats"][name]) if name in summary["stats"] else ""


def _milestones(agents: list[AgentEntry], name: str) -> Table:
    shares = [
        {float(mark): share for mark, share in agent["summary"]["reached"].get(name, {}).items()}
        for agent in agents
    ]
    marks = sorted({mark for reached in shares for mark in reached})[-_MILESTONES_SHOWN:]
    rows = [
        [
            *_heads(agent),
            *(f"{max((reached[at] for at in reached if at >= mark), default=0):.0%}" for mark in marks),
        ]
        for agent, reached in zip(agents, shares, strict=True)
    ]
    return Table(
        f"Games that reached each {name.replace('_', ' ')}",
        ["rank", "agent", *(f"{mark:.0f}" for mark in marks)],
        rows,
    )
