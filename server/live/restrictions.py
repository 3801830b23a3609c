"""What may not be done in a daily game, a challenge or a puzzle. Whatever is not listed is refused."""

from games.engine import events
from games.engine.analysis import TakeAdvice
from games.engine.live_game import LiveGame, Over
from server.errors import Forbidden
from server.live.recording import Recording

_HARMLESS = (events.ReleaseKeys, events.Configure, events.Pause, events.SetSpeed, events.ChooseAgent)
_MOVES = (events.Key, events.Act)
_LOOKING_BACK = (events.Seek, events.StepBack, events.StepForward)

BY_HAND = "a try is played by hand, with no hint, no AI and no move taken back"


def check_command(recording: Recording, live: LiveGame, command: events.Command) -> None:
    """Raises Forbidden."""
    record = recording.record
    if isinstance(command, _HARMLESS) or (isinstance(command, events.Switch) and not command.on):
        return
    if record.origin == "puzzle":
        if not isinstance(command, (*_MOVES, events.Seek)):
            raise Forbidden("in a puzzle, the move is yours to find")
    elif record.is_try:
        if not isinstance(command, _MOVES):
            raise Forbidden(BY_HAND)
        if recording.read_only:
            raise Forbidden("this try went on in another tab")
    elif record.is_sealed:
        # Another line would show more of the seed's luck, which could be passed on to the next player.
        is_idle_key = isinstance(command, events.Key) and (not command.down or isinstance(live.phase, Over))
        if not (is_idle_key or isinstance(command, (*_LOOKING_BACK, events.Hint, TakeAdvice))):
            raise Forbidden("other moves can be tried in a daily game once its day is over")
