"""The messages of the Tetris Bot Protocol (github.com/tetris-bot-protocol/tbp-spec)."""

from typing import Annotated, Any, Literal, get_args

from pydantic import BaseModel, Field

from ai.runtime.protocols import read_reply
from games.errors import InputError, quoted, validated
from games.tetris.board import EMPTY, FIELD_HEIGHT, WIDTH
from games.tetris.pieces import PIECES, SHAPES, Cells, moved
from games.tetris.state import TetrisState

Message = dict[str, Any]
Orientation = Literal["north", "east", "south", "west"]
_Amount = Annotated[float, Field(ge=0, le=2**53)]

RULES = {"type": "rules", "randomizer": "seven_bag"}
_CENTRES = {"I": ((1, 2), (2, 2), (2, 1), (1, 1)), "O": ((0, 0), (0, 1), (1, 1), (1, 0))}
"""By rotation, the cell of the box that the protocol names. For the other pieces it is the middle one."""


class Location(BaseModel):
    type: Literal["I", "J", "L", "O", "S", "T", "Z"]
    orientation: Orientation
    x: int
    y: int

    @property
    def cells(self) -> Cells:
        rotation = get_args(Orientation).index(self.orientation)
        x, y = _CENTRES[self.type][rotation] if self.type in _CENTRES else (1, 1)
        return moved(SHAPES[self.type][rotation], self.x - x, self.y - y)


class BotMove(BaseModel):
    location: Location
    spin: Literal["none", "mini", "full"]


class MoveInfo(BaseModel):
    nodes: _Amount | None = None
    depth: _Amount | None = None
    extra: str | None = None


class Suggestion(BaseModel):
    moves: list[BotMove]
    move_info: MoveInfo | None = None


def start_message(well: TetrisState) -> Message:
    rows = [*well.rows[::-1], *[EMPTY * WIDTH] * (FIELD_HEIGHT - len(well.rows))]
    return {
        "type": "start",
        # The protocol cannot forbid a hold, but one that brings the same piece changes nothing.
        "hold": well.piece if well.hold_used else well.hold,
        "queue": list(well.piece + well.queue),
        "combo": well.combo,
        "back_to_back": well.back_to_back,
        "board": [
            [None if cell == EMPTY else cell if cell in PIECES else "G" for cell in row] for row in rows
        ],
        "randomizer": {"type": "seven_bag", "bag_state": list(well.bag or PIECES)},
    }


def read_message(line: bytes) -> Message:
    """Raises InputError."""
    message = read_reply(line)
    if not isinstance(message, dict) or not isinstance(message.get("type"), str):
        raise InputError(f'the bot should send {{"type": ...}}, not {quoted(message)}')
    if message["type"] == "error":
        raise InputError(f"the bot cannot play: {quoted(message.get('reason'))}")
    return message


def read_suggestion(message: Message) -> Suggestion:
    """Raises InputError."""
    return validated(Suggestion, message, "suggestion")
