"""Snake's settings and position, as they come from outside."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from games.errors import Model
from games.grid import Direction, manhattan
from games.rules import Count, PositionModel
from games.snake.state import MAX_SIDE, MIN_SIDE

Side = Annotated[int, Field(strict=True, ge=MIN_SIDE, le=MAX_SIDE)]
Coordinate = Annotated[int, Field(strict=True, ge=0, lt=MAX_SIDE)]
Point = tuple[Coordinate, Coordinate]


class SnakeSettings(Model):
    width: int = Field(20, ge=MIN_SIDE, le=MAX_SIDE, description="Columns on the board")
    height: int = Field(20, ge=MIN_SIDE, le=MAX_SIDE, description="Rows on the board")
    start_length: int = Field(3, ge=1, le=MAX_SIDE, description="The snake's first length, up to the width")

    @model_validator(mode="after")
    def _snake_fits(self) -> Self:
        if self.start_length > self.width:
            raise ValueError(f"start_length {self.start_length} does not fit a board {self.width} wide")
        return self


class SnakePosition(PositionModel):
    width: Side
    height: Side
    body: list[Point] = Field(min_length=1, max_length=MAX_SIDE**2)
    apple: Point | None
    score: Count = 0
    crash: Direction | None = None

    @model_validator(mode="after")
    def _body_is_a_snake(self) -> Self:
        seen = set()
        for index, (row, column) in enumerate(self.body):
            where = f"body[{index}] = [{row}, {column}]"
            if row >= self.height or column >= self.width:
                raise ValueError(f"{where} is off the board")
            if (row, column) in seen:
                raise ValueError(f"{where} is in the body twice")
            if index and manhattan((row, column), self.body[index - 1]) != 1:
                raise ValueError(f"{where} is not next to body[{index - 1}]")
            seen.add((row, column))
        return self

    @model_validator(mode="after")
    def _apple_is_free(self) -> Self:
        if self.apple is None:
            if len(self.body) < self.width * self.height:
                raise ValueError("apple may be null only when the body fills the board")
        elif self.apple[0] >= self.height or self.apple[1] >= self.width:
            raise ValueError(f"apple {list(self.apple)} is off the board")
        elif self.apple in self.body:
            raise ValueError(f"apple {list(self.apple)} is on the body")
        return self
