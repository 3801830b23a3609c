"""What an analysis board adds to a live game: no clock, whole moves, and chance that a person states."""

import dataclasses
from typing import Any

from msgspec.structs import replace

from games.driver import Driver, View
from games.engine.commands import apply
from games.engine.events import Command
from games.engine.live_game import LiveGame, Ready, Running
from games.engine.moves import move_cursor, pause, play
from games.errors import InputError
from games.game import Game
from games.registry import find_game


class UntimedDriver(Driver[Any, Any], frozen=True):
    """Shows a game as its own driver would, but takes no keys and never moves by itself."""

    keys = ()

    def view(self, state: Any) -> View:
        return self._own_driver().view(state)

    def pace(self, state: Any) -> int:
        return self._own_driver().pace(state)

    def _own_driver(self) -> Driver[Any, Any]:
        return find_game(self.rules.name).driver(self.rules)


def untimed(game: Game) -> Game:
    return dataclasses.replace(game, driver=UntimedDriver)


class Explore(Command, frozen=True):
    """Makes a move, or goes along the line that already has it."""

    action: object
    result: int | None = None
    """An index into the rules' `possible_results`. With None, the seed decides."""


class TakeAdvice(Command, frozen=True):
    """A player takes the position to an analysis board, which is as good as a hint."""


@apply.register
def _explore(event: Explore, live: LiveGame, tick: int) -> LiveGame:
    match, rules = live.match, live.match.rules
    if not isinstance(live.driver, UntimedDriver):
        raise InputError("only an analysis board takes such a move")
    action = rules.legal_action(match.state, event.action)
    if live.seats[live.turn].ai:
        raise InputError("the AI has your seat; turn the switch off to play")
    results = () if event.result is None else rules.possible_results(match.state, action)
    if event.result is not None and event.result >= len(results):
        raise InputError(f"that move has no result {event.result}")
    result = None if event.result is None else results[event.result]
    if (line_id := match.line_playing(action, result)) is not None:
        return pause(replace(move_cursor(live, match.index + 1, line_id), phase=Ready()), tick)
    return play(replace(pause(live, tick), phase=Running(tick)), action, result=result)


@apply.register
def _take_advice(event: TakeAdvice, live: LiveGame, tick: int) -> LiveGame:
    return live.with_help("hint", live.seats_of(event.by))
