"""A learning curve that stays small however long training runs."""

from server.quick_json import encode

SPACING = 1.03
"""Points are this far apart, as a ratio, since the curve is drawn on a logarithmic axis."""


class Curve:
    def __init__(self) -> None:
        self._points: list[list[float]] = []
        self._merged = 0
        self._opened_at = 0
        self.encoded = "[]"

    def add(self, steps: int, score: float) -> None:
        """Scores that come closer together than the spacing are averaged into one point."""
        if not self._points or steps >= self._opened_at * SPACING:
            self._points.append([steps, score])
            self._merged, self._opened_at = 0, steps
        self._merged += 1
        mean = self._points[-1][1] + (score - self._points[-1][1]) / self._merged
        self._points[-1] = [steps, round(mean, 3)]
        self.encoded = encode(self._points)
