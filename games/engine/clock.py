"""What time does to a live game: it runs a person's driver, an agent's turn, or the recording."""

from collections.abc import Sequence
from math import ceil

from msgspec.structs import replace

from games.engine.live_game import (
    Answer,
    Countdown,
    LiveGame,
    Over,
    Paused,
    Plan,
    Playback,
    Request,
    Running,
    Session,
    Stepping,
    Thought,
)
from games.engine.moves import COUNTDOWN_TICKS, move_cursor, pause, play, run, stop
from games.engine.stopwatch import count_time
from games.errors import InputError
from games.rules import is_stalled

TURBO_TICKS = 33
"""In turbo, a batch of moves lands this often, so that each gets a frame."""
TURBO_BATCH_MOVES = 2000
SCRUB_TICKS = 150
"""A paused agent starts on a position only once the cursor has rested there this long."""

_BATCH_MOVES_PER_STEP = 8
"""A batch is played a little at a time, so that no step keeps other games waiting."""
_MAX_PERSON_LAG_TICKS = 100
"""A server that stalls for longer than this holds the game up, rather than play on unseen."""
_MAX_LAG_WITH_A_CLOCK_TICKS = 1000
"""There the time counts anyway, and the page has shown the piece moving through it."""
_MAX_AGENT_LAG_TICKS = 20
_MIN_SHOWN_SHARE = 0.4
"""However long an agent thought, its move is on screen for this share of the usual time."""
_BRIEF_SHARE = 0.2
_KEYFRAMES_TO_SKIM = 10
_TURBO_FRAMES_PER_KEYFRAME = 10
"""For a shorter recording. With a frame for each move, turbo would be slower than the speed below it."""


def advance(live: LiveGame, ticks: Sequence[int]) -> LiveGame:
    """Does what has come due by each seat's tick, the earliest first."""
    last_index = live.match.index + _BATCH_MOVES_PER_STEP
    while first := _first_due(live, ticks):
        due, live = first
        if isinstance(live.next_move, Answer) and live.match.index >= last_index and not live.other:
            break
        live, tick = count_time(live, due), ticks[live.turn]
        try:
            live = _do_next(live, due, tick)
        except InputError as error:
            agent = getattr(live.next_move, "agent", None)
            live = stop(live, tick, f"{agent} failed: {error}" if agent else str(error))
    return live


def next_due(live: LiveGame) -> int | None:
    """Returns the tick at which time next changes the game for its `turn`, or None if only an event can."""
    phase, coming = live.phase, live.next_move
    if coming is not None and not isinstance(coming, Plan):
        return 0 if isinstance(coming, Answer) else None
    if live.other and isinstance(phase, (Playback, Stepping)) and live.turn != live.match.next_seat:
        return None
    if isinstance(phase, (Running, Playback)):
        if not coming and live.is_automatic:
            return 0
        if live.match.index == live.hold_at:
            return None
        if coming:
            return coming.shown_at + ticks_on_screen(live, coming)
        wait = live.driver.due_in(live.match.state)
        return None if wait is None else phase.since + wait
    if isinstance(phase, Paused):
        seat = live.seats[live.turn]
        return phase.since + SCRUB_TICKS if live.explain and seat.ai and seat.person and not coming else None
    if isinstance(phase, Countdown):
        return phase.ends
    return 0 if isinstance(phase, Stepping) else None


def catch_up(live: LiveGame, tick: int) -> LiveGame:
    """Brings a person's driver up to this tick, short of its next deadline, so that a key finds it there."""
    phase = live.phase
    if not isinstance(phase, Running) or live.is_automatic or tick <= phase.since:
        return live
    if next_due(live) is None:
        return replace(live, phase=Running(tick))
    return _tick_driver(live, tick - phase.since, tick)


def move_ticks(live: LiveGame) -> int:
    """Returns how long an automatic move takes at the present speed: 0 in turbo."""
    if (speed := live.tempo) == "turbo":
        return 0
    own = live.next_move.pace if isinstance(live.next_move, Plan) else None
    return live.pace or max(1, round((live.driver.pace(live.match.state) if own is None else own) / speed))


def ticks_on_screen(live: LiveGame, plan: Plan) -> int:
    usual = move_ticks(live)
    if plan.animation.is_brief and not isinstance(live.phase, Playback):
        return round(usual * _BRIEF_SHARE)
    return max((usual or TURBO_TICKS) - plan.waited, round(usual * _MIN_SHOWN_SHARE))


def _first_due(live: LiveGame, ticks: Sequence[int]) -> tuple[int, LiveGame] | None:
    """Returns the earliest tick that has come due, and the game for the seat whose it is."""
    first = None
    for each in live.for_moving_seats():
        due = next_due(each)
        if due is not None and due <= ticks[each.turn] and (first is None or due < first[0]):
            first = due, each
    return first


def _do_next(live: LiveGame, due: int, tick: int) -> LiveGame:
    phase, coming = live.phase, live.next_move
    if isinstance(coming, Answer):
        return _take_answer(live, coming, tick)
    max_lag = _MAX_LAG_WITH_A_CLOCK_TICKS if live.stopwatch else _MAX_PERSON_LAG_TICKS
    if isinstance(phase, Countdown):
        return run(live, max(due, tick - max_lag))
    if isinstance(phase, Running) and not live.is_automatic:
        return _tick_driver(live, due - phase.since, max(due, tick - max_lag))
    if isinstance(phase, Playback):
        return _play_back(live, phase, max(due, tick - _MAX_AGENT_LAG_TICKS), tick)
    if isinstance(coming, Plan):
        return _carry_out(live, coming, max(due, tick - _MAX_AGENT_LAG_TICKS))
    return _ask(live, tick)


def _tick_driver(live: LiveGame, ticks: int, reached: int) -> LiveGame:
    driver, action = live.driver.tick(live.match.state, ticks)
    live = replace(live, driver=driver, phase=Running(reached))
    return live if action is None else play(live, action)


def _ask(live: LiveGame, tick: int) -> LiveGame:
    match, turn, serial = live.match, live.turn, live.serial + 1
    agent = live.seats[turn].agent
    session = live.sessions.get(turn) or Session(serial, match.index)
    # Only its own moves count, so that it can take over from a person who has dithered.
    if is_stalled(match.rules, match.state):
        limit = match.rules.idle_limit(match.state) or 0
        if match.index - session.first_index >= limit:
            return stop(live, tick, f"{agent} was stopped after {limit:,} moves without progress")
    if (room := live.max_agent_moves - match.index) <= 0:
        return stop(live, tick, f"{agent} was stopped at the limit of {match.index:,} moves in one game")
    follows = session.reached_index == match.index
    batching = follows and live.speed == "turbo" and isinstance(live.phase, Running)
    if live.hold_at is not None:
        room = min(room, max(live.hold_at - match.index, 1))
    moves = min(TURBO_BATCH_MOVES, room) if batching else 1
    request = Request(
        serial, tick, turn, agent, live.driver.situation(match.state), live.explain, moves, follows
    )
    return replace(live, next_move=request, serial=serial, sessions={**live.sessions, turn: session})


def _take_answer(live: LiveGame, answer: Answer, tick: int) -> LiveGame:
    """Plays the first move of a batch at once, or puts the last one on screen."""
    match, turn, phase = live.match, live.turn, live.phase
    situation = live.driver.situation(match.state)
    action = match.rules.legal_action(situation, answer.actions[0])
    if len(answer.actions) > 1:
        after = play(
            replace(live, next_move=replace(answer, actions=answer.actions[1:])), action, answer.agent
        )
        return after if after.turn == turn else replace(after, next_move=None)
    animation = live.driver.animate(match.state, action, shown=move_ticks(live) > 0)
    plan = Plan(
        animation,
        answer.agent,
        shown_at=phase.since if isinstance(phase, Paused) else tick,
        waited=tick - phase.since if isinstance(phase, Running) else 0,
        in_step=situation == match.state and animation.action == action and not live.other,
        pace=answer.pace,
    )
    live = replace(
        live, next_move=plan, thought=(answer.insight and Thought(match.index, turn, answer)) or None
    )
    is_shown = answer.insight or animation.views
    return live.with_help("thinking", [turn]) if is_shown and live.seats[turn].person else live


def _carry_out(live: LiveGame, plan: Plan, tick: int) -> LiveGame:
    turn, phase = live.turn, live.phase
    session = replace(live.sessions[turn], reached_index=live.match.index + 1 if plan.in_step else -1)
    sessions = {**live.sessions, turn: session}
    if not live.seats[turn].ai:
        del sessions[turn]  # It had the seat for one step.
    live = replace(live, next_move=None, sessions=sessions, driver=live.driver.restarted())
    live = play(live, plan.animation.action, plan.agent)
    if isinstance(live.phase, (Over, Countdown)):
        return live
    if isinstance(phase, Stepping):
        return replace(live, phase=Stepping(phase.moves - 1)) if phase.moves > 1 else pause(live, tick)
    return live if plan.animation.is_brief else replace(live, phase=Running(tick))


def _play_back(live: LiveGame, phase: Playback, due: int, tick: int) -> LiveGame:
    match = live.match
    interval, in_turbo = match.rules.keyframe_interval, live.speed == "turbo"
    if live.next_move is None:
        # A long game in turbo goes from keyframe to keyframe, and its moves are never unpacked.
        action = None if in_turbo else match.line.action_at(match.index)
        animation = live.driver.animate(match.state, action, shown=not in_turbo)
        pace = None if in_turbo else _recorded_pace(live)
        return replace(live, next_move=Plan(animation, "", tick, waited=tick - phase.since, pace=pace))
    stride = 1
    if in_turbo:
        is_long = match.line.length > _KEYFRAMES_TO_SKIM * interval
        stride = interval if is_long else ceil(interval / _TURBO_FRAMES_PER_KEYFRAME)
    live = move_cursor(live, min(match.index - match.index % stride + stride, match.line.length))
    return pause(live, due) if live.match.at_end else replace(live, phase=Playback(due))


def _recorded_pace(live: LiveGame) -> int | None:
    """Returns how long the move after the cursor took, if the game has a clock."""
    match, rules = live.match, live.match.rules
    if not (stamp := match.line.stamp_at(match.index)):
        return None
    ticks = live.driver.pace(match.state) // len(live.seats) if stamp.ticks is None else stamp.ticks
    is_new_round = live.previous and rules.rounds_played(live.previous) < rules.rounds_played(match.state)
    return ticks + COUNTDOWN_TICKS if is_new_round else ticks
