"""Frames: what a live game shows at one moment, and the stream in which a page gets them."""

from collections.abc import Mapping
from typing import Any, Protocol

from msgspec import Raw, json, to_builtins

from games.engine import display
from games.engine.commands import must_wait
from games.engine.live_game import Countdown, LiveGame, Ready, Running, Thought
from games.engine.page_clock import PageClock
from games.engine.stopwatch import clock_rate, reading

MAX_UNACKNOWLEDGED = 16
_CAUGHT_UP = 8
"""A page acknowledges every eighth frame, so one that has read them all is less than this behind."""

Fields = dict[str, Any]
NULL = Raw(b"null")


def encode(value: object) -> Raw:
    return Raw(json.encode(value))


class Client(Protocol):
    """One page's connection."""

    visitor: str
    frames: "FrameStream"

    def emit(self, event: str, data: object) -> None:
        """Never waits."""

    def hang_up(self) -> None:
        """Closes it, without waiting."""

    @property
    def is_backed_up(self) -> bool:
        """Much of what it was sent is still unwritten."""


class FrameStream:
    """Numbers one client's frames, and gives a client that cannot keep up only the newest."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._sent = self._acknowledged = 0
        self._waiting = False
        self._fields: Fields = {}
        self._large: Mapping[str, Raw] = {}
        self._known: Mapping[str, Raw] = {}

    def show(self, fields: Fields, large: Mapping[str, Raw]) -> None:
        """Sends a frame, if anything has changed. Of the `large` fields, it holds only the new ones."""
        if fields == self._fields and large == self._large:
            return
        self._fields, self._large = fields, large
        self._send(_CAUGHT_UP if self._waiting else MAX_UNACKNOWLEDGED)

    def start_over(self) -> None:
        """Makes the next frame whole, for a page that will discard what it knows."""
        self._known, self._waiting = {}, False

    def acknowledge(self, number: int) -> None:
        self._acknowledged = max(self._acknowledged, min(number, self._sent))
        if self._waiting:
            self._send(_CAUGHT_UP)

    def _send(self, max_behind: int) -> None:
        # Acknowledgements can be made up, so what waits to be written counts too.
        self._waiting = self._sent - self._acknowledged >= max_behind or self._client.is_backed_up
        if not self._waiting:
            news = {name: value for name, value in self._large.items() if self._known.get(name) != value}
            self._sent, self._known = self._sent + 1, self._large
            self._client.emit("frame", encode({"n": self._sent, **self._fields, **news}))


class SceneBuilder:
    """Describes a live game as the Scene of static/types.js. What a state gives is worked out once."""

    def __init__(self) -> None:
        self.position = NULL
        self._state: object = None
        self._of_state: Fields = {}
        self._thought: tuple[Thought, bool, Raw] | None = None

    def fields(self, live: LiveGame, tick: int) -> Fields:
        """Returns all but `position`, which it brings up to date, and the thought."""
        match = live.match
        if match.state is not self._state:
            self._state, self._of_state = match.state, _describe_state(live)
            self.position = encode(match.rules.position(match.state))
        return {
            **self._of_state,
            "line": match.line_id,
            "index": match.index,
            "length": match.line.length,
            "recorded_by": None if match.at_end else match.line.run_at(match.index).mover.name,
            "view": display.view(live, tick),
            "pace": display.pace(live),
            "status": display.status(live),
            "countdown": display.countdown(live, tick),
            **({"clock": reading(live, tick), "clock_rate": clock_rate(live)} if live.stopwatch else {}),
            **(
                {"seats": [_describe_seat(each, tick) for each in live.for_moving_seats()]}
                if live.other
                else {}
            ),
        }

    def thought(self, live: LiveGame, person: str | None) -> Raw:
        """Returns the thinking that this person may see. Its tree is large, and is sent only in a pause."""
        thought, paused = display.thought_for(live, person), display.status(live) == "paused"
        if thought is None or thought.answer.insight is None:
            return NULL
        if self._thought is None or self._thought[0] is not thought or self._thought[1] != paused:
            answer = thought.answer
            about = {"index": thought.index, "seat": thought.seat, "action": answer.actions[-1]}
            source = {"agent": answer.agent, "hint": thought.hint_for is not None}
            shown = {"insight": answer.insight, "tree": answer.tree if paused else None}
            self._thought = thought, paused, encode(about | source | shown)
        return self._thought[2]


def describe_timing(live: LiveGame, clock: PageClock) -> Fields:
    """Returns what a page needs to play a real-time game ahead of the server."""
    if not live.other:
        return _describe_driver(live, clock)
    return {
        "timings": [
            _describe_driver(each, clock) | {"waits": must_wait(live)} for each in live.for_moving_seats()
        ]
    }


def _describe_seat(live: LiveGame, tick: int) -> Fields:
    """Returns what differs between seats that move at once."""
    match, last_move = live.match, live.match.index
    if match.index and (run := match.line.run_at(match.index - 1)).seat != live.turn:
        last_move = run.first
    is_ready = isinstance(live.phase, Ready) and live.turn in live.phase.pressed
    return {"view": display.view(live, tick), "last_move": last_move, "ready": is_ready}


def _describe_driver(live: LiveGame, clock: PageClock) -> Fields:
    if not live.driver.realtime or live.is_automatic:
        return {}
    phase, at, clock = live.phase, None, clock.of_seat(live.turn)
    if clock.offset is not None and isinstance(phase, Running | Countdown):
        at = (phase.since if isinstance(phase, Running) else phase.ends) - clock.offset
    driver = to_builtins(live.driver, enc_hook=lambda _rules: None)
    return {"driver": driver, "at": at, "late": clock.waiting_since is not None}


def _describe_state(live: LiveGame) -> Fields:
    match, rules, state = live.match, live.match.rules, live.match.state
    fields = {
        "outcome": rules.outcome(state),
        "score": rules.score(state),
        "moves": state.moves,
        "stats": rules.stats(state),
        "mover": rules.mover(state),
        "winner": rules.winner(state),
    }
    status = display.status(live)
    in_turbo = live.tempo == "turbo" and live.is_automatic and status in ("running", "playback")
    if match.index and not (in_turbo and status == "playback"):  # Which would unpack every move.
        action = match.line.action_at(match.index - 1)
        fields["action"] = rules.action_to_json(action)
        if live.previous is not None and not in_turbo:
            fields["effects"] = rules.effects(live.previous, action, state)
    if not live.driver.keys:
        fields["actions"] = [rules.action_to_json(action) for action in rules.actions(state)]
    return fields
