"""The shapes of the public API. Requests are checked against them, and openapi.json is made from them."""

from typing import Literal

from pydantic import BaseModel, Field

from games.chance import Seed
from games.errors import Model
from games.rules import Outcome, Position, Scalar


class ActionsRequest(Model):
    position: Position = Field(description="A well-formed position of this game; it need not be reachable.")


class StepRequest(ActionsRequest):
    action: object = Field(description="One of the position's legal actions.")
    seed: Seed = Field(
        description="The match's seed. With the position's `draws`, it decides what chance does."
    )


class MoveRequest(ActionsRequest):
    agent: str = Field(description="A SPEC: `name` or `name:key=value,key=value`.")
    seed: Seed | None = Field(None, description="Seeds the agent's own generator. Left out, it is random.")


class Standing(Model):
    outcome: Outcome | None = Field(description="Null while the game runs. In a two-player game, it is X's.")
    winner: str | None = Field(None, description="Only in two-player games.")


class ActionsReply(Standing):
    actions: list[object]


class StepReply(Standing):
    position: Position


class MoveReply(Model):
    action: object
    insight: dict[str, object] = Field(description="The candidates, plan and work behind the action.")


class MinimaxRequest(BaseModel):
    """Only described here: the service reads its requests as leniently as the one that it stands in for."""

    board_state: str = Field(description="Nine of X, O, _ and C (a tied board), row by row.")
    difficulty_level: Literal["easy", "medium", "hard"]


class MinimaxReply(Model):
    next_move: int = Field(ge=1, le=9, description="The cell for O, counted row by row from 1.")


class Refusal(Model):
    error: str = Field(description="What is wrong, and where.")


class Option(Model):
    """A game's setting or an agent's parameter."""

    name: str
    type: Literal["bool", "int", "float", "str"]
    default: Scalar
    help: str
    low: float | None = None
    high: float | None = None
    choices: list[Scalar] | None = None


class AgentEntry(Model):
    name: str
    description: str
    parameters: list[Option]
    own: bool = Field(description="Whether it comes from the `--agents` folder.")
    saved: list[str] = Field(description="Names for its `weights` parameter, saved in the lab.")
    error: str | None = Field(None, description="Why a user's file does not load.")


class RaceEntry(Model):
    agents: list[str]
    moves: int
    moves_per_second: float
    person_moves_per_second: float | None
    boards: dict[str, dict[str, Scalar]]


class GameEntry(Model):
    name: str
    title: str
    blurb: str
    cabinet: str | None
    seats: list[str]
    realtime: bool
    simultaneous: bool
    opponent: str | None
    file_setting: str | None
    page_settings: dict[str, Scalar]
    race: RaceEntry | None
    settings: list[Option]
    agents: list[AgentEntry]


class GamesReply(Model):
    games: list[GameEntry]


class LadderEntry(Model):
    agent: str
    rank: int = Field(description="From 1. Agents that are level share a rank.")
    games: int = Field(description="Those of its present version.")
    value: float = Field(description="A rating on the Elo scale, or in a game for one the mean score.")
    low: float = Field(description="With `high`, the value's 95% interval.")
    high: float


class LadderReply(Model):
    agents: list[LadderEntry] = Field(description="Best first. An agent is listed once it has played.")
