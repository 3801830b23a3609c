"""The shape of the results file. docs/arena.md says what each field means."""

from typing import Literal, NotRequired, TypedDict

from ai.arena.rows import Ending
from games.rules import Position, Scalar


class Estimate(TypedDict):
    """One value is too few for an interval or a spread."""

    mean: float
    low: float | None
    high: float | None
    sd: float | None
    median: float
    min: float
    max: float


class Rate(TypedDict):
    rate: float
    low: float
    high: float


class RatingInterval(TypedDict):
    value: float
    low: float
    high: float


class Summary(TypedDict, total=False):
    """It has only `games` in a checkpoint, and for an agent that has played none."""

    games: int
    score: Estimate
    wins: Rate
    outcomes: dict[Ending, int]
    faults: int
    moves: Estimate
    ms_per_move: float
    stats: dict[str, Estimate]
    reached: dict[str, dict[str, float]]
    rank: int
    rating: RatingInterval


class Ranked(TypedDict):
    agent: str
    rank: int
    rating: NotRequired[float]
    low: NotRequired[float]
    high: NotRequired[float]


class PairedTest(TypedDict):
    seeds: int
    mean: float
    low: float
    high: float
    test: Literal["sign", "permutation"]
    p: float
    p_holm: float


class Anova(TypedDict):
    f: float
    p: float


class Tukey(TypedDict):
    p: float
    low: float
    high: float


class Pair(TypedDict):
    a: str
    b: str
    difference: float
    tukey: Tukey | None
    paired: PairedTest | None
    differs: bool


class AgainstOpponent(TypedDict):
    agent: str
    paired: PairedTest | None
    differs: bool


class Comparison(TypedDict, total=False):
    """It is empty in a checkpoint."""

    metric: str
    confidence: float
    fault_score: float | None
    anova: Anova | None
    pairs: list[Pair]
    against_opponent: list[AgainstOpponent]
    sentences: list[str]


class FaultEntry(TypedDict):
    kind: str
    message: str
    traceback: NotRequired[str]


class GameEntry(TypedDict):
    """A `Row`, as it is written."""

    seed: int
    outcome: Ending
    score: float
    moves: int
    ms_per_move: float
    stats: dict[str, float]
    replay: NotRequired[str | None]
    seat: NotRequired[str]
    opponent: NotRequired[str]
    forfeit: NotRequired[bool]
    cutoff: NotRequired[str]
    fault: NotRequired[FaultEntry]
    opponent_fault: NotRequired[FaultEntry]
    output: NotRequired[str]


class AgentEntry(TypedDict):
    agent: str
    fingerprint: str | None
    summary: Summary
    games: list[GameEntry]


class Terms(TypedDict):
    """What a resumed run must share with the earlier one."""

    game: str
    rules_version: int
    settings: dict[str, Scalar]
    start: Position | None
    seed: int
    max_moves: int | None
    move_timeout: float | None
    round_robin: bool
    opponent: str | None
    opponent_fingerprint: str | None


class Document(Terms):
    format: str
    version: int
    start_name: str | None
    games_per_agent: int
    complete: bool
    ranking: list[Ranked]
    comparison: Comparison
    agents: list[AgentEntry]
