"""Settings and positions of a battle, as they come from outside."""

from typing import Annotated

from pydantic import Field

from games.errors import InputError, Model, validated
from games.rules import Count, Position, PositionModel
from games.tetris.board import FIELD_HEIGHT
from games.tetris.position import read_position as read_well
from games.tetris.position import write_position as write_well
from games.tetris_versus.state import Battle, Side

MAX_ROUNDS = 15
MIN_PPS, USUAL_PPS, MAX_PPS = 0.2, 2.0, 20.0
MAX_WAITING_ATTACKS = 100

_OF_EVERY_WELL = {"mode": "versus", "rules": "guideline", "goal": 0}


class Settings(Model):
    rounds: int = Field(1, ge=1, le=MAX_ROUNDS, description="Rounds to win")
    pps: float = Field(
        USUAL_PPS,
        ge=MIN_PPS,
        le=MAX_PPS,
        description="Pieces a second of an agent that has no rate of its own",
    )


class _Side(Model):
    well: Position
    incoming: Annotated[
        tuple[Annotated[int, Field(strict=True, ge=1, le=FIELD_HEIGHT)], ...],
        Field(max_length=MAX_WAITING_ATTACKS),
    ] = ()
    wins: Annotated[int, Field(strict=True, ge=0, le=MAX_ROUNDS)] = 0
    pieces: Count = 0
    attack: Count = 0


class _Position(PositionModel):
    sides: Annotated[list[_Side], Field(min_length=2, max_length=2)]
    turn: Annotated[int, Field(strict=True, ge=0, le=1)] = 0
    rounds: Annotated[int, Field(strict=True, ge=1, le=MAX_ROUNDS)] = 1
    pps: Annotated[float, Field(strict=True, ge=MIN_PPS, le=MAX_PPS)] = USUAL_PPS
    ticks: Count = 0


def write_position(battle: Battle) -> Position:
    sides = [
        side._asdict() | {"well": write_well(side.well), "incoming": list(side.incoming)}
        for side in battle.sides
    ]
    return battle._asdict() | {"sides": sides}


def read_position(position: object) -> Battle:
    given = validated(_Position, position, "position")
    first, second = (
        _read_side(side, f"position.sides[{seat}].well") for seat, side in enumerate(given.sides)
    )
    return Battle(**vars(given))._replace(sides=(first, second))


def _read_side(given: _Side, where: str) -> Side:
    for name, value in _OF_EVERY_WELL.items():
        if given.well.get(name, value) != value:
            raise InputError(f"{where}.{name}: should be {value!r} in a battle")
    try:
        well = read_well(given.well | _OF_EVERY_WELL)
    except InputError as error:
        raise InputError(str(error).replace("position", where)) from None
    return Side(**vars(given))._replace(well=well)
