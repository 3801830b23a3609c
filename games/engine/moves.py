"""The changes that both commands and the clock make: a move, a jump, a pause, and what follows each."""

from msgspec.structs import replace

from games.engine.live_game import (
    Answer,
    Countdown,
    LiveGame,
    Over,
    Paused,
    Plan,
    Playback,
    Ready,
    Request,
    Running,
    Stepping,
    Waiting,
)
from games.engine.stopwatch import clock_rate, new_lap, stamp_for
from games.match import PERSON, Mover

COUNTDOWN_STEPS = 3
COUNTDOWN_STEP_TICKS = 700
COUNTDOWN_TICKS = COUNTDOWN_STEPS * COUNTDOWN_STEP_TICKS
_STAGGER_TICKS = 50
"""Two agents of one rate start this far apart, so that each move gets a frame of its own."""


def play(live: LiveGame, action: object, agent: str | None = None, result: object = None) -> LiveGame:
    """Records a move by this agent, or by the seat's person. Short of a line's end, it starts a variation."""
    if not live.match.at_end:
        live = live.with_help("rewind", range(len(live.seats)))
    turn, before = live.turn, live.match
    seat, rules = live.seats[turn], before.rules
    mover = Mover(agent, "", seat.help) if agent else Mover(PERSON, seat.person or "", seat.help)
    match = before.play(action, mover, result, stamp_for(live))
    live = replace(
        new_lap(live),
        match=match,
        previous=before.state,
        hint=live.hint if live.other and live.hint and live.hint.seat != turn else None,
        thought=(agent and live.thought) or None,
    ).for_seat(turn)
    if rules.outcome(match.state) is None:
        is_same_round = rules.rounds_played(match.state) == rules.rounds_played(before.state)
        return live if is_same_round else _begin_round(live)
    # A game is listed by its main line, and people know it by the one that they played to the end.
    if rules.outcome(match.lines[match.main_id].end) is None:
        match = match.with_main_line(match.line_id)
    other = live.other and replace(live.other, next_move=None, thought=None)
    return replace(live, match=match, phase=Over(), next_move=None, other=other, hint=None, sessions={})


def move_cursor(live: LiveGame, index: int | None, line_id: int | None = None) -> LiveGame:
    """Shows another position, and leaves the phase to the caller."""
    before, match = live.match, live.match.seek(index, line_id)
    parked = dict(live.parked)
    if before.at_end and not live.other and (driver := live.driver.released()) != driver.restarted():
        parked[before.line_id] = driver
    live = _start_afresh(new_lap(live))
    driver = live.driver
    if match.at_end and match.line_id in parked:
        driver = parked.pop(match.line_id).configured(live.preferences)
    stepped = (match.line_id, match.index) == (before.line_id, before.index + 1)
    previous = before.with_mover(before.next_seat).state if stepped else None
    return replace(live, match=match, driver=driver, parked=parked, previous=previous).for_seat(live.turn)


def dismiss(live: LiveGame, seat: int) -> LiveGame:
    """Ends the session of a seat's agent, and drops any move that it has not made yet."""
    if live.other and seat != live.turn:
        return dismiss(live.for_seat(seat), seat).for_seat(live.turn)
    sessions = {index: session for index, session in live.sessions.items() if index != seat}
    if seat != live.turn or isinstance(live.phase, Playback):
        return replace(live, sessions=sessions)
    return replace(live, sessions=sessions, next_move=None, thought=None, driver=live.driver.released())


def pause(live: LiveGame, tick: int, automatic: bool = False) -> LiveGame:
    """Stops the clock. An agent's next move is kept, so that pausing cannot change the game that it plays."""
    if isinstance(live.phase, Paused):
        return replace(live, phase=Paused(live.phase.since, automatic and live.phase.automatic))
    live = note_pause(live).with_each_mover(_interrupt)
    live = live.with_each_mover(lambda each: replace(each, driver=each.driver.released()))
    return replace(live, phase=_standstill(live) or Paused(tick, automatic))


def note_pause(live: LiveGame) -> LiveGame:
    """Stopping a clock that runs gives a person time to think, which counts as help."""
    is_timed = live.stopwatch and isinstance(live.phase, Running)
    return live.with_help("pause", live.seats_by_hand) if is_timed else live


def run(live: LiveGame, tick: int) -> LiveGame:
    """Sets the game running. Seats that move at once both begin their moves anew, so that neither gains."""

    def begin_move(each: LiveGame) -> LiveGame:
        plan, delay = each.next_move, 0 if each.seats_by_hand else each.turn * _STAGGER_TICKS
        coming = replace(plan, shown_at=tick, waited=-delay) if isinstance(plan, Plan) else plan
        return replace(each, phase=Running(tick + delay), next_move=coming)

    live = replace(live, phase=Running(tick))
    return live.with_each_mover(begin_move) if live.other else live


def resume(live: LiveGame, tick: int, countdown: bool = True) -> LiveGame:
    """Plays on from the cursor. Without `countdown`, a person in a real-time game starts it with a key."""
    live = live.with_each_mover(_interrupt)
    if standstill := _standstill(live):
        return replace(live, phase=standstill)
    if live.other and live.between_friends:
        return _resume_between_friends(live, tick)
    if isinstance(plan := live.next_move, Plan) and isinstance(live.phase, Paused):
        live = replace(live, next_move=replace(plan, shown_at=plan.shown_at + tick - live.phase.since))
    if not live.driver.realtime or (not live.seats_by_hand if live.other else live.seats[live.turn].ai):
        return run(live, tick)
    live = note_pause(live)
    if live.other:  # No key comes up during a wait.
        live = live.with_each_mover(lambda each: replace(each, driver=each.driver.released()))
    return replace(
        live, phase=Countdown(tick + COUNTDOWN_TICKS) if countdown and live.match.index else Ready()
    )


def stop(live: LiveGame, tick: int, reason: str) -> LiveGame:
    """Gives the seat to move back to its person, or pauses the game if it has none, and says why."""
    turn, was_stepping = live.turn, isinstance(live.phase, Stepping)
    live = replace(dismiss(live, turn), notice=f"{reason}.", stopped_seat=turn)
    if live.seats[turn].person is None:
        return pause(live, tick)
    live = live.with_seat(turn, ai=False)
    if was_stepping or isinstance(live.phase, Paused) or not live.match.at_end:
        return pause(live, tick)
    return resume(live, tick, countdown=False)


def has_batch(live: LiveGame) -> bool:
    """Returns True while moves that were decided in turbo are on their way. A pause waits for them."""
    coming = live.next_move
    return isinstance(coming, Answer) or (isinstance(coming, Request) and coming.moves > 1)


def _resume_between_friends(live: LiveGame, tick: int) -> LiveGame:
    """What happens in one friend's seat never stops the other. From a standstill, both must be ready."""
    phase = live.phase
    if isinstance(phase, Running):
        return replace(live, phase=Running(tick))
    if isinstance(phase, Countdown):
        return live
    ready = phase if isinstance(phase, Ready) else Ready()
    return replace(
        live, phase=Countdown(tick + COUNTDOWN_TICKS) if ready.pressed >= {*live.seats_by_hand} else ready
    )


def _begin_round(live: LiveGame) -> LiveGame:
    live = _start_afresh(live)
    if live.stopwatch and isinstance(live.phase, Running):
        ticks = round(COUNTDOWN_TICKS / max(clock_rate(live), 1))
        return replace(live, phase=Countdown(live.stopwatch.since + ticks))
    return live


def _start_afresh(live: LiveGame) -> LiveGame:
    """Drops all that belonged to the position that has just been left."""
    live = replace(live, hint=None, sessions={})
    return live.with_each_mover(
        lambda each: replace(each, driver=each.driver.restarted(), next_move=None, thought=None)
    )


def _interrupt(live: LiveGame) -> LiveGame:
    """Drops a coming move that only this phase called for: a recorded one, or a step in a person's seat."""
    if isinstance(live.phase, Playback):
        return replace(live, next_move=None)
    return dismiss(live, live.turn) if live.next_move and not live.seats[live.turn].ai else live


def _standstill(live: LiveGame) -> Over | Waiting | None:
    if live.match.rules.outcome(live.match.state):
        return Over()
    return Waiting() if any(not (seat.person or seat.ai) for seat in live.seats) else None
