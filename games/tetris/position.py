"""Settings and positions, as they come from outside."""

from typing import Annotated, Any, Literal

from pydantic import Field, SerializerFunctionWrapHandler, StrictBool, model_serializer, model_validator

from games.errors import InputError, Model, validated
from games.rules import Count, Position, PositionModel
from games.tetris.board import FIELD_HEIGHT, ROW, WIDTH, board_of, full_row_marks, trimmed
from games.tetris.motion import Motion
from games.tetris.pieces import PIECES, Pose
from games.tetris.state import MAX_SCORE, Mode, RuleSet, Sprint, TetrisState, entry_pose

MIN_HEIGHT, STANDARD_HEIGHT, MAX_HEIGHT = 4, 20, 30
MAX_PREVIEWS = 6
MAX_GOAL = 10**9
SPRINT_GOAL, MAX_SPRINT_GOAL = 40, 1000
DEFAULTS = {"guideline": {"previews": 5, "goal": 150}, "research": {"previews": 0, "goal": 0}}

_COMMON_FIELDS = (
    *("rules", "height", "previews", "goal", "piece", "queue", "hold", "lines", "score", "tetrises"),
    *("moves", "idle_moves", "draws"),
)
_GUIDELINE_FIELDS = ("bag", "combo", "back_to_back", "hold_used", "locked_out")

Piece = Literal["I", "J", "L", "O", "S", "T", "Z"]
Row = Annotated[str, Field(strict=True, min_length=WIDTH, max_length=WIDTH)]
_PIECE_LETTERS = f"^[{PIECES}]*$"


class Settings(Model):
    mode: Literal["marathon", "sprint"] = Field("marathon", description="For points, or against the clock")
    rules: RuleSet = Field(
        "guideline", description="The modern game, or the plain one that AI research measures"
    )
    height: int = Field(STANDARD_HEIGHT, ge=MIN_HEIGHT, le=MAX_HEIGHT, description="Rows in the well")
    previews: int | None = Field(
        None, ge=0, le=MAX_PREVIEWS, description="Next pieces shown (guideline 5, research 0)"
    )
    goal: int | None = Field(
        None,
        ge=0,
        le=MAX_GOAL,
        description="Lines to win; 0 is endless (marathon 150, sprint 40, research 0)",
    )

    @model_validator(mode="before")
    @classmethod
    def _follow_the_rule_set(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        defaults = _defaults(given.get("rules"), given.get("mode"))
        return given | {name: value for name, value in defaults.items() if given.get(name) in (None, "")}

    @model_validator(mode="after")
    def _guideline_shows_a_piece(self) -> "Settings":
        if self.rules == "guideline" and not self.previews:
            raise ValueError(f"guideline rules show 1 to {MAX_PREVIEWS} previews")
        _check_mode(self.mode, self.rules, self.goal or 0)
        return self

    @model_serializer(mode="wrap")
    def _without_marathon(self, dump: SerializerFunctionWrapHandler) -> dict[str, Any]:
        """Scores are listed by their settings, and those of stored marathons name no mode."""
        return {name: value for name, value in dump(self).items() if (name, value) != ("mode", "marathon")}


def _defaults(rules: object, mode: object) -> dict[str, int]:
    defaults = DEFAULTS["research" if rules == "research" else "guideline"]
    return defaults | {"goal": SPRINT_GOAL} if mode == "sprint" else defaults


def _check_mode(mode: Mode, rules: RuleSet, goal: int) -> None:
    if mode != "marathon" and rules != "guideline":
        raise ValueError(f"{mode} is played under guideline rules")
    if mode == "sprint" and not 1 <= goal <= MAX_SPRINT_GOAL:
        raise ValueError(f"a sprint's goal is 1 to {MAX_SPRINT_GOAL:,} lines")


class _Active(Model):
    x: Annotated[int, Field(strict=True)]
    y: Annotated[int, Field(strict=True)]
    rotation: Annotated[int, Field(strict=True, ge=0, le=3)]


class _Sprint(Model):
    ticks: Count = 0
    pieces: Count = 0
    keys: Count = 0
    faults: Count = 0
    splits: Annotated[tuple[Count, ...], Field(max_length=MAX_SPRINT_GOAL)] = ()


class _Position(PositionModel):
    mode: Mode = "marathon"
    sprint: _Sprint | None = None
    rules: RuleSet = "guideline"
    height: Annotated[int, Field(strict=True, ge=MIN_HEIGHT, le=MAX_HEIGHT)] = STANDARD_HEIGHT
    previews: Count | None = None
    goal: Annotated[int, Field(strict=True, ge=0, le=MAX_GOAL)] | None = None
    rows: Annotated[list[Row], Field(max_length=FIELD_HEIGHT)]
    piece: Piece
    queue: Annotated[str, Field(strict=True, max_length=MAX_PREVIEWS, pattern=_PIECE_LETTERS)] = ""
    hold: Piece | None = None
    lines: Count = 0
    score: Annotated[int, Field(strict=True, ge=0, le=MAX_SCORE)] = 0
    tetrises: Count = 0
    bag: Annotated[str, Field(strict=True, max_length=len(PIECES), pattern=_PIECE_LETTERS)] = ""
    combo: Count = 0
    back_to_back: StrictBool = False
    hold_used: StrictBool = False
    locked_out: StrictBool = False
    active: _Active | None = None


def write_position(state: TetrisState) -> Position:
    position = {name: getattr(state, name) for name in _COMMON_FIELDS} | {"rows": list(state.rows)}
    if state.rules == "guideline":
        position |= {name: getattr(state, name) for name in _GUIDELINE_FIELDS}
        position["active"] = state.active._asdict()
    if state.mode != "marathon":
        position["mode"] = state.mode
    if state.sprint:
        position["sprint"] = state.sprint._asdict() | {"splits": list(state.sprint.splits)}
    return position


def read_position(position: object) -> TetrisState:
    given = validated(_Position, position, "position")
    rows = trimmed(given.rows)
    board = board_of(rows)
    _check(given, board)
    fields = {name: getattr(given, name) for name in (*_COMMON_FIELDS, *_GUIDELINE_FIELDS)}
    del fields["previews"]
    fields["goal"] = _defaults(given.rules, given.mode)["goal"] if given.goal is None else given.goal
    fields["bag"] = "".join(sorted(given.bag))
    try:
        _check_mode(given.mode, given.rules, fields["goal"])
    except ValueError as error:
        raise InputError(f"position.mode: {error}") from None
    if given.mode == "sprint":
        fields["sprint"] = Sprint(**vars(given.sprint or _Sprint()))
    return TetrisState(rows=rows, board=board, active=_active_pose(given, board), mode=given.mode, **fields)


def _check(given: _Position, board: int) -> None:
    if given.previews not in (None, len(given.queue)):
        raise InputError(f"position.previews: should be {len(given.queue)}, the length of the queue")
    if len(set(given.bag)) < len(given.bag):
        raise InputError("position.bag: a bag holds each piece only once")
    if given.sprint and given.mode != "sprint":
        raise InputError("position.sprint: only a sprint has this")
    overflowed = False
    if given.rules == "research":
        for name in ("hold", "active", *_GUIDELINE_FIELDS):
            if getattr(given, name):
                raise InputError(f"position.{name}: only guideline rules have this")
        overflowed = board >> given.height * ROW > 0
    # A research game ends before rows clear, so its last position can hold full ones.
    if (marks := full_row_marks(board)) and not overflowed:
        index = len(given.rows) - 1 - marks.bit_length() // ROW
        raise InputError(f"position.rows[{index}]: a full row would have been cleared")


def _active_pose(given: _Position, board: int) -> Pose:
    entry = entry_pose(given.rules, board, given.piece, given.height)
    if given.active is None:
        return entry
    pose = Pose(given.active.x, given.active.y, given.active.rotation)
    if pose != entry and not Motion(board, given.piece).fits(pose):
        raise InputError("position.active: the piece overlaps the stack or lies outside the field")
    return pose
