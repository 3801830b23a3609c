"""What a move does, in words."""

from games.tictactoe import EMPTY
from games.ultimate import Ultimate, UltimateState

_PLACES = ("top left", "top", "top right", "left", "centre", "right", "bottom left", "bottom", "bottom right")


def effect_of(state: UltimateState, action: int) -> str:
    """Returns the start of a sentence, such as "Takes the top board and sends O to the centre board"."""
    after, board = Ultimate().play(state, action), action // 9
    if after.board is None:
        sending = f"lets {after.player} play anywhere"
    else:
        verb = f"keeps {after.player} in" if after.board == board else f"sends {after.player} to"
        sending = f"{verb} the {_PLACES[after.board]} board"
    if after.results[board] == EMPTY:
        return sending[0].upper() + sending[1:]
    closing = "Takes" if after.results[board] == state.player else "Ties"
    return f"{closing} the {_PLACES[board]} board and {sending}"
