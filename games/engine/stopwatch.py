"""Times the moves of a game that has a clock, and counts the keys that go into each."""

from msgspec.structs import replace

from games.engine.live_game import LiveGame, Playback, Running, Stopwatch
from games.line import MAX_STAMP_PRESSES, MAX_STAMP_TICKS
from games.rules import Stamp


def clock_rate(live: LiveGame) -> float:
    """Returns how fast the game's clock runs. For an agent that plays alone, it moves only with each move."""
    if not isinstance(live.phase, Running):
        return 0
    if live.seats_by_hand:
        return 1
    return tempo if live.other and (tempo := live.tempo) != "turbo" else 0


def count_time(live: LiveGame, tick: int) -> LiveGame:
    """Counts the time up to this tick. It is called before anything that could change the clock's rate."""
    watch = live.stopwatch
    if not watch or tick <= watch.since:
        return live
    return replace(live, stopwatch=Stopwatch(tick, watch.lap + (tick - watch.since) * clock_rate(live)))


def count_press(live: LiveGame, key: str) -> LiveGame:
    if not live.stopwatch or live.other:
        return live
    return replace(live, presses={**live.presses, key: min(live.presses.get(key, 0) + 1, MAX_STAMP_PRESSES)})


def new_lap(live: LiveGame) -> LiveGame:
    return replace(live, stopwatch=Stopwatch(live.stopwatch.since), presses={}) if live.stopwatch else live


def reading(live: LiveGame, tick: int) -> int:
    """Returns what the game's clock shows at this tick."""
    match, phase, watch = live.match, live.phase, count_time(live, tick).stopwatch
    lap = watch.lap if watch else 0
    if isinstance(phase, Playback) and live.speed != "turbo" and (stamp := match.line.stamp_at(match.index)):
        lap = min(max(tick - phase.since, 0) * live.speed, stamp.ticks or 0)
    return (match.rules.clock(match.state) or 0) + round(lap)


def stamp_for(live: LiveGame) -> Stamp | None:
    """Returns the stamp of a move that is made now. While the clock stands, a move takes its usual time."""
    if not live.stopwatch:
        return None
    usual = 0 if clock_rate(live) else live.driver.pace(live.match.state) // len(live.seats)
    return Stamp(live.turn, min(round(live.stopwatch.lap) + usual, MAX_STAMP_TICKS), live.presses)
