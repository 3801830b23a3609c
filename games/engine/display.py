"""What a live game shows besides its position, at a given tick."""

from math import ceil
from typing import Literal

from games.driver import View
from games.engine.clock import move_ticks, next_due, ticks_on_screen
from games.engine.live_game import (
    Countdown,
    LiveGame,
    Over,
    Paused,
    Phase,
    Plan,
    Playback,
    Ready,
    Running,
    Stepping,
    Thought,
    Waiting,
)
from games.engine.moves import COUNTDOWN_STEP_TICKS, has_batch

Status = Literal["waiting", "ready", "countdown", "running", "playback", "paused", "over", "warming"]

_STATUSES: dict[type[Phase], Status] = {
    Waiting: "waiting",
    Ready: "ready",
    Countdown: "countdown",
    Running: "running",
    Playback: "playback",
    Stepping: "paused",
    Paused: "paused",
    Over: "over",
}
_MIN_VIEW_TICKS = 16


def status(live: LiveGame) -> Status:
    return "running" if has_batch(live) else _STATUSES[type(live.phase)]


def countdown(live: LiveGame, tick: int) -> int | None:
    return (
        ceil((live.phase.ends - tick) / COUNTDOWN_STEP_TICKS) if isinstance(live.phase, Countdown) else None
    )


def view(live: LiveGame, tick: int) -> View:
    """Spreads the views of a coming move over its time on screen."""
    plan = live.next_move
    if not isinstance(plan, Plan) or not (views := plan.animation.views):
        return live.driver.view(live.match.state)
    if isinstance(live.phase, (Ready, Countdown, Waiting)):
        return views[0]
    shown = max((live.phase.since if isinstance(live.phase, Paused) else tick) - plan.shown_at, 0)
    return views[min(shown * len(views) // max(ticks_on_screen(live, plan), 1), len(views) - 1)]


def pace(live: LiveGame) -> int:
    """Returns the ticks until the next move is expected."""
    driver, state = live.driver, live.match.state
    if live.is_automatic:
        return move_ticks(live)
    return (not isinstance(live.phase, Over) and driver.due_in(state)) or driver.pace(state)


def thought_for(live: LiveGame, person: str | None) -> Thought | None:
    """Between friends, a hint or an agent's thinking is shown only to the person in that seat.

    Where seats move at once, that of a person's own seat comes before the other's.
    """
    if not (live.thought or live.other):
        return None
    own = live.seats_of(person)
    thoughts = (thought for thought in (live.thought, live.other and live.other.thought) if thought)
    allowed = (thought for thought in thoughts if thought.seat in own or not live.between_friends)
    return min(allowed, key=lambda thought: (thought.seat not in own, thought.seat), default=None)


def next_change(live: LiveGame, tick: int) -> int | None:
    """Returns the tick at which the game, or only what it shows, next changes by itself."""
    changes = (next_change_in_seat(each, tick) for each in live.for_moving_seats())
    return min((change for change in changes if change is not None), default=None)


def next_change_in_seat(live: LiveGame, tick: int) -> int | None:
    due, plan = next_due(live), live.next_move
    if due is not None and isinstance(live.phase, Countdown):
        return tick + 1 + (due - tick - 1) % COUNTDOWN_STEP_TICKS
    if due is not None and isinstance(plan, Plan) and plan.animation.views:
        return min(due, tick + max(ticks_on_screen(live, plan) // len(plan.animation.views), _MIN_VIEW_TICKS))
    return due
