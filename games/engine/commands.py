"""What each event does to a live game. A refusal raises InputError, and so changes nothing."""

from functools import singledispatch

from msgspec.structs import replace

from games.engine import events
from games.engine.clock import catch_up
from games.engine.live_game import (
    SPEEDS,
    Countdown,
    LiveGame,
    Over,
    Paused,
    Playback,
    Ready,
    Request,
    Running,
    Stepping,
    Thought,
    Waiting,
)
from games.engine.moves import dismiss, move_cursor, note_pause, pause, play, resume, run, stop
from games.engine.stopwatch import count_press
from games.errors import InputError, quoted

MAX_QUEUED_STEPS = 10


@singledispatch
def apply(event: events.Event, live: LiveGame, tick: int) -> LiveGame:
    return live


@apply.register
def _key(event: events.Key, live: LiveGame, tick: int) -> LiveGame:
    check_key(live, event.key)
    if not event.down and event.key not in live.driver.holdable_keys:
        return live
    if event.down and not isinstance(live.phase, Over):  # Keys go on arriving for a moment after the end.
        _check_turn(live, event.by)
        if live.other and must_wait(live):
            return _get_ready(live, tick)
        if live.driver.realtime:
            live = _take_over(live, tick)
    elif not isinstance(live.phase, Running) or live.is_automatic or live.turn not in live.seats_of(event.by):
        return live
    live = catch_up(live, tick)
    if isinstance(live.phase, Over | Countdown) or live.match.index == live.hold_at:
        return live
    live = count_press(live, event.key) if event.down else live
    driver, action = live.driver.key(live.match.state, event.key, event.down)
    if action is None:
        return replace(live, driver=driver)
    return play(replace(_take_over(live, tick), driver=driver), action)


@apply.register
def _release_keys(event: events.ReleaseKeys, live: LiveGame, tick: int) -> LiveGame:
    if live.turn not in live.seats_of(event.by):
        return live
    live = catch_up(live, tick)
    return replace(live, driver=live.driver.released())


@apply.register
def _act(event: events.Act, live: LiveGame, tick: int) -> LiveGame:
    rules = live.match.rules
    if live.driver.realtime:
        raise InputError(f"{rules.name} runs in real time, and is played with keys")
    _check_turn(live, event.by)
    if live.match.index == live.hold_at:
        return live
    return play(_take_over(live, tick), rules.legal_action(live.match.state, event.action))


@apply.register
def _configure(event: events.Configure, live: LiveGame, tick: int) -> LiveGame:
    live = catch_up(live, tick)
    return replace(live, driver=live.driver.configured(event.preferences), preferences=event.preferences)


@apply.register
def _switch(event: events.Switch, live: LiveGame, tick: int) -> LiveGame:
    """With two at one screen, the switch hands over the seat that is to move."""
    own, was_automatic = live.seats_of(event.by), live.seats[live.turn].ai
    handed_over = [index for index in own if live.seats[index].ai]
    if event.on:
        if not handed_over:
            seat = live.turn if live.turn in own else own[0]
            live = replace(dismiss(catch_up(live, tick), seat).with_seat(seat, ai=True), notice=None)
        elif not isinstance(live.phase, Paused):
            return live
        return resume(live, tick) if not (was_automatic and isinstance(live.phase, Running)) else live
    for index in handed_over:
        live = dismiss(live, index).with_seat(index, ai=False)
    if live.turn in handed_over and isinstance(live.phase, Running):
        return resume(live, tick) if live.match.at_end else pause(live, tick)
    return live


@apply.register
def _choose_agent(event: events.ChooseAgent, live: LiveGame, tick: int) -> LiveGame:
    for index in live.seats_of(event.by):
        if live.seats[index].agent != event.spec:
            live = dismiss(live, index) if index in live.sessions else live
            live = replace(live.with_seat(index, agent=event.spec), notice=None)
    return live


@apply.register
def _set_speed(event: events.SetSpeed, live: LiveGame, tick: int) -> LiveGame:
    if event.speed not in SPEEDS:
        raise InputError(f"speed should be one of {', '.join(map(str, SPEEDS))}")
    return replace(live, speed=event.speed)


@apply.register
def _pause(event: events.Pause, live: LiveGame, tick: int) -> LiveGame:
    if event.on:
        return live if live.between_friends else pause(catch_up(live, tick), tick)
    if not isinstance(live.phase, Paused | Stepping):
        return live
    live = replace(pause(live, tick), notice=None)
    if live.match.at_end:
        return resume(live, tick)
    return replace(move_cursor(live, live.match.index), phase=Playback(tick))


@apply.register
def _seek(event: events.Seek, live: LiveGame, tick: int) -> LiveGame:
    _check_alone(live)
    return _show(catch_up(live, tick), tick, event.index, event.line)


@apply.register
def _step_back(event: events.StepBack, live: LiveGame, tick: int) -> LiveGame:
    """Against an agent it goes back to the person's own turn, where they can try another move."""
    _check_alone(live)
    match, own = live.match, live.seats_of(event.by)
    index = match.index - 1
    if not any(live.seats[seat].ai for seat in own):
        index = next((move for move in range(index, -1, -1) if match.line.run_at(move).seat in own), index)
    return _show(catch_up(live, tick), tick, max(index, 0))


@apply.register
def _step_forward(event: events.StepForward, live: LiveGame, tick: int) -> LiveGame:
    """Goes along the line, or at its end has the seat's agent make one move."""
    _check_alone(live)
    if not live.match.at_end:
        return _show(live, tick, live.match.index + 1)
    if isinstance(live.phase, Stepping):
        return replace(live, phase=Stepping(min(live.phase.moves + 1, MAX_QUEUED_STEPS)))
    live = pause(catch_up(live, tick), tick)
    return replace(live, phase=Stepping(1)) if isinstance(live.phase, Paused) else live


@apply.register
def _hint(event: events.Hint, live: LiveGame, tick: int) -> LiveGame:
    if live.between_friends or not isinstance(live.phase, Paused):
        _check_turn(live, event.by)
    # Otherwise the position would be gone before the hint could be read.
    is_moving = live.is_automatic or (live.driver.realtime and not isinstance(live.phase, Ready))
    if is_moving and not (live.other and live.between_friends):
        live = pause(live, tick, automatic=True)
    serial, state = live.serial + 1, live.driver.situation(live.match.state)
    request = Request(serial, tick, live.turn, event.agent, state, explain=True, hint_for=event.by)
    return replace(live, hint=request, serial=serial, notice=None)


@apply.register
def _make_main_line(event: events.MakeMainLine, live: LiveGame, tick: int) -> LiveGame:
    _check_alone(live)
    return replace(live, match=live.match.with_main_line(event.line))


@apply.register
def _delete_line(event: events.DeleteLine, live: LiveGame, tick: int) -> LiveGame:
    _check_alone(live)
    match = live.match.without_line(event.line)
    if event.line == live.match.line_id:
        live = _show(live, tick, None, match.line_id)
    parked = {line_id: driver for line_id, driver in live.parked.items() if line_id != event.line}
    return replace(live, match=match, parked=parked).for_seat(live.turn)


@apply.register
def _reseat(event: events.Reseat, live: LiveGame, tick: int) -> LiveGame:
    live = dismiss(live, event.index) if event.index in live.sessions else live
    seats = (*live.seats[: event.index], event.seat, *live.seats[event.index + 1 :])
    if seats == live.seats:
        return live
    live = replace(live, seats=seats, hint=None, notice=None)
    live = live.with_each_mover(lambda each: replace(each, thought=None))
    if live.other:  # A newcomer's seat may have been at any stage of a move.
        live = pause(live, tick)
    if live.between_friends:  # Friends share one board, on which there is no looking back.
        return resume(move_cursor(live, None), tick)
    return resume(live, tick) if isinstance(live.phase, Waiting) or live.match.at_end else live


@apply.register
def _attend(event: events.Attend, live: LiveGame, tick: int) -> LiveGame:
    """A real-time game stays paused until its person is ready."""
    if not event.present:
        return live if isinstance(live.phase, Ready) else pause(live, tick, automatic=True)
    has_person = any(live.seats[each.turn].person for each in live.for_moving_seats())
    needs_person = live.driver.realtime and has_person and live.match.index
    if isinstance(live.phase, Paused) and live.phase.automatic and live.match.at_end and not needs_person:
        return resume(live, tick)
    return live


@apply.register
def _watch(event: events.Watch, live: LiveGame, tick: int) -> LiveGame:
    return replace(live, explain=event.explain)


@apply.register
def _regulate(event: events.Regulate, live: LiveGame, tick: int) -> LiveGame:
    return replace(live, pace=event.pace, hold_at=event.hold_at)


@apply.register
def _answered(event: events.Answered, live: LiveGame, tick: int) -> LiveGame:
    request = _open_request(live, event.request)
    if request is None:
        return live
    if not 1 <= (count := len(event.answer.actions)) <= request.moves:
        return _failed(events.Failed(request.id, f"{request.agent} answered with {count} moves"), live, tick)
    if request is live.next_move:
        return replace(live, next_move=event.answer)
    thought = Thought(live.match.index, request.seat, event.answer, request.hint_for)
    return replace(live, hint=None, thought=thought).with_help("hint", live.seats_of(thought.hint_for))


@apply.register
def _failed(event: events.Failed, live: LiveGame, tick: int) -> LiveGame:
    request = _open_request(live, event.request)
    if request is None:
        return live
    if request is live.next_move:
        return stop(live, tick, event.reason)
    return replace(live, hint=None, notice=f"There is no hint: {event.reason}.")


def check_key(live: LiveGame, key: str) -> None:
    if key not in (keys := live.driver.keys):
        known = ", ".join(keys) or "none"
        raise InputError(f"{live.match.rules.name} has no key {quoted(key)} (known: {known})")


def must_wait(live: LiveGame) -> bool:
    """Returns True if a key cannot start a game whose seats move at once: that would surprise the other."""
    return isinstance(live.phase, Countdown) or (live.between_friends and not isinstance(live.phase, Running))


def seat_concerned(live: LiveGame, event: events.Event) -> int:
    """Returns the seat that an event is about, where seats move at once."""
    if isinstance(event, events.Answered | events.Failed) and (request := _open_request(live, event.request)):
        return request.seat
    own = live.seats_of(event.by) if isinstance(event, events.Command | events.Clock) else []
    # Whoever holds both seats has only one pair of hands.
    wants_agent = isinstance(event, events.Switch) and not event.on
    return min(own, key=lambda seat: live.seats[seat].ai != wants_agent, default=live.turn)


def _get_ready(live: LiveGame, tick: int) -> LiveGame:
    if isinstance(live.phase, Countdown):
        return live
    pressed = live.phase.pressed if isinstance(live.phase, Ready) else frozenset()
    return resume(replace(live, phase=Ready(pressed | {live.turn}), notice=None), tick)


def _open_request(live: LiveGame, request_id: int) -> Request | None:
    return next((request for request in live.requests if request.id == request_id), None)


def _take_over(live: LiveGame, tick: int) -> LiveGame:
    """A person acts, which ends any wait."""
    if isinstance(live.phase, Running) and live.driver.realtime:
        return live
    return run(pause(live, tick) if live.next_move or live.other else live, tick)


def _show(live: LiveGame, tick: int, index: int | None, line_id: int | None = None) -> LiveGame:
    return pause(replace(move_cursor(note_pause(live), index, line_id), phase=Ready()), tick)


def _check_turn(live: LiveGame, person: str) -> None:
    if isinstance(live.phase, Over):
        raise InputError("the game is over")
    if isinstance(live.phase, Waiting):
        raise InputError("your friend has not joined yet")
    if live.turn not in live.seats_of(person):
        raise InputError("it is not your turn")
    if live.seats[live.turn].ai:
        raise InputError("the AI has your seat; turn the switch off to play")


def _check_alone(live: LiveGame) -> None:
    if live.between_friends:
        raise InputError("between friends, the timeline is for when the game is over")
