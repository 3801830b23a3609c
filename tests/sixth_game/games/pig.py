"""Pig: roll to build a pot, and bank it before a 1 takes it away."""

from typing import Annotated, NamedTuple

from pydantic import Field

from games.chance import Random, pick_index
from games.driver import Driver
from games.errors import validated
from games.game import Game
from games.rules import Count, Outcome, Position, PositionModel, Rules

GOAL = 30
TURNS = 5
FACES = range(1, 7)


class State(NamedTuple):
    score: int = 0
    pot: int = 0
    turns: int = TURNS
    moves: int = 0
    idle_moves: int = 0
    draws: int = 0


class PigPosition(PositionModel):
    score: Count
    pot: Count
    turns: Annotated[int, Field(strict=True, ge=0, le=TURNS)]


class Pig(Rules[State, str]):
    name = "pig"

    def start(self, rng: Random, **settings: object) -> State:
        validated(self.settings_model, settings, "settings")
        return State()

    def actions(self, state: State) -> list[str]:
        return [] if self.outcome(state) else ["roll", "bank"]

    def successors(self, state: State, action: str) -> list[tuple[float, State]]:
        if action not in self.actions(state):
            raise self.refusal(state, action)
        state = state._replace(moves=state.moves + 1)
        if action == "bank":
            return [(1, state._replace(score=state.score + state.pot, pot=0, turns=state.turns - 1))]
        state = state._replace(draws=state.draws + 1)
        bust = state._replace(pot=0, turns=state.turns - 1)
        return [(1 / 6, bust if face == 1 else state._replace(pot=state.pot + face)) for face in FACES]

    def step(self, state: State, action: str, rng: Random) -> State:
        results = self.successors(state, action)
        return results[pick_index(rng, len(results)) if action == "roll" else 0][1]

    def outcome(self, state: State) -> Outcome | None:
        if state.score >= GOAL:
            return "win"
        return None if state.turns else "loss"

    def position(self, state: State) -> Position:
        return state._asdict()

    def parse(self, position: object) -> State:
        return State(**validated(PigPosition, position, "position").model_dump())


class PigDriver(Driver[State, str], frozen=True):
    keys = ("roll", "bank")


GAME = Game(rules=Pig(), title="Pig", blurb="Roll on, or bank it?", driver=PigDriver)
