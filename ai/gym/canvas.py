"""What each game's `picture` module draws a frame on. Places are (row, column), and sizes are in cells."""

from functools import cache

try:
    from PIL import Image, ImageDraw, ImageFont
except ModuleNotFoundError:
    raise ModuleNotFoundError("rgb_array needs Pillow: pip install pillow", name="PIL") from None

BACKGROUND, PANEL, TEXT, MUTED = "#0d1020", "#181d33", "#e9ecf8", "#9aa3c4"

Place = tuple[float, float]

_BOARD_PIXELS = 448
_CAPTION_PIXELS = 32
_BLOCK_PIXELS = 16
"""Video codecs want sides that are a multiple of this."""


class Canvas:
    def __init__(self, rows: int, columns: int, caption: str) -> None:
        self._cell = _BOARD_PIXELS // max(rows, columns)
        sides = max(columns * self._cell, _BOARD_PIXELS // 2), rows * self._cell + _CAPTION_PIXELS
        width, height = (side + -side % _BLOCK_PIXELS for side in sides)
        self._left = (width - columns * self._cell) // 2
        self.image = Image.new("RGB", (width, height), BACKGROUND)
        self._pen = ImageDraw.Draw(self.image)
        self._pen.text((width / 2, _CAPTION_PIXELS / 2), caption, TEXT, _font(_CAPTION_PIXELS // 2), "mm")

    def square(self, place: Place, colour: str, size: float = 0.92) -> None:
        self._pen.rectangle(self._box(place, size), colour)

    def disc(self, place: Place, colour: str, size: float = 0.9) -> None:
        self._pen.ellipse(self._box(place, size), colour)

    def text(self, place: Place, text: str, colour: str, size: float) -> None:
        self._pen.text(self._centre(place), text, colour, _font(round(size * self._cell)), "mm")

    def _centre(self, place: Place) -> tuple[float, float]:
        return self._left + (place[1] + 0.5) * self._cell, _CAPTION_PIXELS + (place[0] + 0.5) * self._cell

    def _box(self, place: Place, size: float) -> tuple[int, int, int, int]:
        (x, y), side = self._centre(place), max(round(size * self._cell), 1)
        left, top = round(x - side / 2), round(y - side / 2)
        return left, top, left + side - 1, top + side - 1


@cache
def _font(pixels: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(pixels)
