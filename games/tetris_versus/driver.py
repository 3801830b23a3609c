"""One side's hands in a battle: the Tetris driver, in the well of the side that is to move."""

from collections.abc import Mapping
from typing import Self

from msgspec.structs import replace

from games.driver import TICKS_PER_SECOND, Animation, Driver, View
from games.tetris.driver import TetrisDriver
from games.tetris.state import HOLD, Action
from games.tetris_versus.rules import TETRIS
from games.tetris_versus.state import Battle


class VersusDriver(Driver[Battle, Action], frozen=True):
    well: TetrisDriver = TetrisDriver(TETRIS)

    realtime = True
    keys = TetrisDriver.keys
    holdable_keys = TetrisDriver.holdable_keys

    def configured(self, preferences: Mapping[str, object]) -> Self:
        return replace(self, well=self.well.configured(preferences))

    def restarted(self) -> Self:
        return replace(self, well=self.well.restarted())

    def released(self) -> Self:
        return replace(self, well=self.well.released())

    def key(self, state: Battle, key: str, down: bool) -> tuple[Self, Action | None]:
        well, action = self.well.key(state.own.well, key, down)
        return replace(self, well=well), action

    def due_in(self, state: Battle) -> int | None:
        return self.well.due_in(state.own.well)

    def tick(self, state: Battle, ticks: int) -> tuple[Self, Action | None]:
        well, action = self.well.tick(state.own.well, ticks)
        return replace(self, well=well), action

    def view(self, state: Battle) -> View:
        return self.well.view(state.own.well)

    def pace(self, state: Battle) -> int:
        return round(TICKS_PER_SECOND / state.pps)

    def situation(self, state: Battle) -> Battle:
        return state.with_sides(state.own._replace(well=self.well.situation(state.own.well)), state.rival)

    def animate(self, state: Battle, action: Action, shown: bool) -> Animation:
        return self.well.animate(state.own.well, action, shown)._replace(is_brief=action == HOLD)
