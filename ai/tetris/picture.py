"""A frame of Tetris for an environment's `rgb_array`: the well, and beside it the hold and the queue."""

from ai.gym.canvas import MUTED, PANEL, Canvas, Place
from ai.tetris.encoding import ROWS_ABOVE
from games.tetris.board import EMPTY, WIDTH
from games.tetris.pieces import OUTLINES, cells_at
from games.tetris.state import TetrisState

_COLOURS = dict(
    zip("IJLOSTZ", ("#2fd0e8", "#4473f5", "#ff9430", "#ffd53d", "#4bd463", "#b25cf2", "#f6495f"), strict=True)
)
_SIDE_COLUMNS = 6
_ROWS_A_PIECE = 3


def draw(state: TetrisState) -> Canvas:
    rows = max(state.height + ROWS_ABOVE, 1 + _ROWS_A_PIECE * state.previews)
    canvas = Canvas(rows, WIDTH + 2 * _SIDE_COLUMNS, f"Score {state.score:,}   Lines {state.lines:,}")
    marks = {(x, y): mark for y, row in enumerate(reversed(state.rows)) for x, mark in enumerate(row)}
    marks |= dict.fromkeys(cells_at(state.piece, state.active), state.piece)
    for y in range(rows):
        for x in range(WIDTH):
            if (mark := marks.get((x, y), EMPTY)) != EMPTY or y < state.height:
                colour = PANEL if mark == EMPTY else _COLOURS.get(mark, MUTED)
                canvas.square((rows - 1 - y, _SIDE_COLUMNS + x), colour)
    _draw_pieces(canvas, "Hold", state.hold or "", (0, 1))
    _draw_pieces(canvas, "Next", state.queue, (0, _SIDE_COLUMNS + WIDTH + 1))
    return canvas


def _draw_pieces(canvas: Canvas, title: str, pieces: str, corner: Place) -> None:
    row, column = corner
    canvas.text((row, column + 1), title if pieces else "", MUTED, 0.8)
    for place, piece in enumerate(pieces, 1):
        for x, y in OUTLINES[piece][0]:
            canvas.square((row + place * _ROWS_A_PIECE - y, column + x), _COLOURS[piece])
