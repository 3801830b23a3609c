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
from games.match import PERSON, Mover

COUNTDOWN_STEPS = 3
COUNTDOWN_STEP_TICKS = 700


def play(live: LiveGame, action: object, agent: str | None = None, result: object = None) -> LiveGame:
    """Records a move by this agent, or by the seat's person. Short of a line's end, it starts a variation."""
    if not live.match.at_end:
        live = live.with_help("rewind", range(len(live.seats)))
    seat, before = live.seats[live.turn], live.match
    mover = Mover(agent, "", seat.help) if agent else Mover(PERSON, seat.person or "", seat.help)
    match = before.play(action, mover, result)
    live = replace(
        live, match=match, previous=before.state, hint=None, thought=(agent and live.thought) or None
    )
    if match.rules.outcome(match.state) is None:
        return live
    # A game is listed by its main line, and people know it by the one that they played to the end.
    if match.rules.outcome(match.lines[match.main_id].end) is None:
        match = match.with_main_line(match.line_id)
    return replace(live, match=match, phase=Over(), next_move=None, sessions={})


def move_cursor(live: LiveGame, index: int | None, line_id: int | None = None) -> LiveGame:
    """Shows another position, and leaves the phase to the caller."""
    before, match = live.match, live.match.seek(index, line_id)
    parked = dict(live.parked)
    if before.at_end and (driver := live.driver.released()) != driver.restarted():
        parked[before.line_id] = driver
    driver = live.driver.restarted()
    if match.at_end and match.line_id in parked:
        driver = parked.pop(match.line_id).configured(live.preferences)
    stepped = (match.line_id, match.index) == (before.line_id, before.index + 1)
    return replace(
        live,
        match=match,
        driver=driver,
        parked=parked,
        previous=before.state if stepped else None,
        next_move=None,
        hint=None,
        thought=None,
        sessions={},
    )


def dismiss(live: LiveGame, seat: int) -> LiveGame:
    """Ends the session of a seat's agent, and drops any move that it has not made yet."""
    sessions = {index: session for index, session in live.sessions.items() if index != seat}
    if seat != live.turn or isinstance(live.phase, Playback):
        return replace(live, sessions=sessions)
    return replace(live, sessions=sessions, next_move=None, thought=None, driver=live.driver.released())


def pause(live: LiveGame, tick: int, automatic: bool = False) -> LiveGame:
    """Stops the clock. An agent's next move is kept, so that pausing cannot change the game that it plays."""
    if isinstance(live.phase, Paused):
        return replace(live, phase=Paused(live.phase.since, automatic and live.phase.automatic))
    live = _interrupt(live)
    return replace(live, phase=_standstill(live) or Paused(tick, automatic), driver=live.driver.released())


def resume(live: LiveGame, tick: int, countdown: bool = True) -> LiveGame:
    """Plays on from the cursor. Without `countdown`, a person in a real-time game starts it with a key."""
    live = _interrupt(live)
    if standstill := _standstill(live):
        return replace(live, phase=standstill)
    if isinstance(plan := live.next_move, Plan) and isinstance(live.phase, Paused):
        live = replace(live, next_move=replace(plan, shown_at=plan.shown_at + tick - live.phase.since))
    if live.seats[live.turn].ai or not live.driver.realtime:
        return replace(live, phase=Running(tick))
    if countdown and live.match.index:
        return replace(live, phase=Countdown(tick + COUNTDOWN_STEPS * COUNTDOWN_STEP_TICKS))
    return replace(live, phase=Ready())


def stop(live: LiveGame, tick: int, reason: str) -> LiveGame:
    """Gives the seat to move back to its person, or pauses the game if it has none, and says why."""
    turn, was_stepping = live.turn, isinstance(live.phase, Stepping)
    live = replace(dismiss(live, turn), notice=f"{reason}.")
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


def _interrupt(live: LiveGame) -> LiveGame:
    """Drops a coming move that only this phase called for: a recorded one, or a step in a person's seat."""
    if isinstance(live.phase, Playback):
        return replace(live, next_move=None)
    return dismiss(live, live.turn) if live.next_move and not live.seats[live.turn].ai else live


def _standstill(live: LiveGame) -> Over | Waiting | None:
    if live.match.rules.outcome(live.match.state):
        return Over()
    return Waiting() if any(not (seat.person or seat.ai) for seat in live.seats) else None
