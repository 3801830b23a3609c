"""Plays a bot that speaks the Tetris Bot Protocol.

The bot keeps its own board. Whenever the game is not where its last move led, as after garbage or a person's
move, it is stopped and started again.
"""

import json
from contextlib import suppress
from threading import Timer
from time import perf_counter, sleep
from typing import Any, NamedTuple

from ai.player import Move
from ai.runtime.bot import ProcessBot
from ai.runtime.faults import AgentFault, timeout_fault
from ai.runtime.limits import END_SECONDS
from ai.runtime.protocols import Adapter, Past
from ai.runtime.text import one_line
from ai.tetris import explain
from ai.tetris.tbp_messages import (
    RULES,
    BotMove,
    Message,
    MoveInfo,
    read_message,
    read_suggestion,
    start_message,
)
from games.chance import Chance
from games.errors import IllegalAction, quoted
from games.tetris import GAME
from games.tetris.rules import before_deal, can_hold
from games.tetris.state import HOLD, Action, Placement, TetrisState, entry_pose

TETRIS = GAME.rules
IDLE_SECONDS = 6.0
"""A bot thinks on between moves, so it is stopped once the game has stood still for this long."""
_MOVES_TRIED = 1000


class Choice(NamedTuple):
    """A legal suggestion."""

    move: BotMove
    holds: bool
    placement: Placement


class Sight(NamedTuple):
    """What a bot knows of a well, apart from the queue."""

    board: int
    hold: str | None
    combo: int
    back_to_back: bool
    hold_used: bool

    @classmethod
    def of(cls, well: TetrisState) -> "Sight":
        return cls(well.board, well.hold, well.combo, well.back_to_back, well.hold_used)


class Played(NamedTuple):
    """The bot's last move, of which it has not yet been told, and where that leads."""

    move: BotMove
    sight: Sight
    queue: str


class TbpAdapter(Adapter):
    bot: ProcessBot
    _is_ready = False
    _is_thinking = False
    _played: Played | None = None
    _after_hold: tuple[list[TetrisState], Choice, MoveInfo] | None = None
    _idle: Timer | None = None

    def well_of(self, state: Any) -> TetrisState:
        well: TetrisState = state
        return well

    def move(self, state: Any, explain: bool, past: Past | None) -> Move:
        well = self.well_of(state)
        if well.rules != "guideline":
            raise AgentFault("position", "a bot of the Tetris Bot Protocol plays only guideline rules")
        after_hold, self._after_hold = self._after_hold, None
        if after_hold and well in after_hold[0]:
            return _answer(well, after_hold[1]._replace(holds=False), after_hold[2], 0, explain)

        self._cancel_idle()
        if not self._is_ready:
            self._await("info")
            self._await("ready", RULES)
            self._is_ready = True
        began = perf_counter()
        self._catch_up(well)
        sleep(self.think_seconds)
        suggestion = read_suggestion(self._await("suggestion", {"type": "suggest"}))
        seconds, info = perf_counter() - began, suggestion.move_info or MoveInfo()
        self._idle = Timer(IDLE_SECONDS, self._stop)
        self._idle.daemon = True
        self._idle.start()

        if not (choice := _first_legal(well, suggestion.moves)):
            return _without_choice(well, suggestion.moves, seconds)
        self._played = None if well.hold_used else _played(well, choice)
        if choice.holds:
            self._after_hold = [held for _, held in TETRIS.successors(well, HOLD)], choice, info
        return _answer(well, choice, info, seconds, explain)

    def end(self) -> None:
        self._cancel_idle()
        self._stop()
        if self._is_ready:
            self.bot.ask(json.dumps({"type": "quit"}), END_SECONDS)

    def _catch_up(self, well: TetrisState) -> None:
        played, self._played = self._played, None
        queue = well.piece + well.queue
        if self._is_thinking and played and played.sight == Sight.of(well) and queue.startswith(played.queue):
            # The pieces go first, since some bots begin to search at `play` with the queue that they have.
            for piece in queue.removeprefix(played.queue):
                self._tell({"type": "new_piece", "piece": piece})
            self._tell({"type": "play", "move": played.move.model_dump()})
        else:
            self._stop()
            self._tell(start_message(well))
            self._is_thinking = True

    def _stop(self) -> None:
        if self._is_thinking:
            self._tell({"type": "stop"})
        self._is_thinking = False

    def _cancel_idle(self) -> None:
        if self._idle:
            self._idle.cancel()
            self._idle.join()

    def _tell(self, message: Message) -> None:
        self.bot.tell(json.dumps(message))

    def _await(self, kind: str, question: Message | None = None) -> Message:
        """Returns the next message of this kind. The protocol says to pass over unknown ones."""
        doing, deadline = f"the bot's {kind} message", perf_counter() + self.move_seconds
        line = self.bot.ask(json.dumps(question) if question else "", self.move_seconds, doing)
        while (message := read_message(line))["type"] != kind:
            if perf_counter() > deadline:
                raise timeout_fault(doing, self.move_seconds)
            line = self.bot.ask("", self.move_seconds, doing)
        return message


def _first_legal(well: TetrisState, moves: list[BotMove]) -> Choice | None:
    for move in moves[:_MOVES_TRIED]:
        holds = move.location.type != well.piece
        if holds and not (can_hold(well) and move.location.type == (well.hold or well.queue[:1])):
            continue
        start = TETRIS.step(well, HOLD, Chance(0)) if holds else well
        stated = Placement(move.location.cells, None if move.spin == "none" else move.spin)
        with suppress(IllegalAction):
            return Choice(move, holds, TETRIS.legal_action(start, stated))
    return None


def _played(well: TetrisState, choice: Choice) -> Played:
    queue = well.queue[choice.holds and well.hold is None :]
    start = TETRIS.step(well, HOLD, Chance(0)) if choice.holds else well
    return Played(choice.move, Sight.of(before_deal(start, choice.placement)[0]), queue)


def _without_choice(well: TetrisState, moves: list[BotMove], seconds: float) -> Move:
    """A bot cannot be told that a person has moved the piece, so that alone is no fault of its own."""
    if not _first_legal(
        well._replace(active=entry_pose(well.rules, well.board, well.piece, well.height)), moves
    ):
        first = f"; its first was {quoted(list(moves[0].location.model_dump().values()))}" if moves else ""
        raise IllegalAction(f"the bot has no legal suggestion among the {len(moves)} that it made{first}")
    action: Action = HOLD
    if not can_hold(well):
        action = min(TETRIS.actions(well), key=lambda placement: sum(y for _, y in placement.cells))
    why = "The piece has gone too far to reach the place that the bot chose."
    return Move(TETRIS.action_to_json(action), seconds, {"why": why})


def _answer(well: TetrisState, choice: Choice, info: MoveInfo, seconds: float, explains: bool) -> Move:
    action = TETRIS.action_to_json(HOLD if choice.holds else choice.placement)
    if not explains:
        return Move(action, seconds)
    placing = explain.describe(well._replace(piece=choice.move.location.type), choice.placement)
    insight = {
        "why": f"{placing} ({one_line(info.extra)})." if info.extra else f"{placing}.",
        "shapes": explain.ghosts([choice.placement]),
        "work": info.model_dump(exclude={"extra"}, exclude_none=True),
    }
    return Move(action, seconds, insight)


ADAPTER = TbpAdapter
