"""A learning curve that stays small however long training runs."""

SPACING = 1.03
"""Points are this far apart, as a ratio, since the curve is drawn on a logarithmic axis."""


class Curve:
    def __init__(self, points: list[tuple[int, float]]) -> None:
        """Adds to these points, in place."""
        self.points = points
        self._merged = 0
        self._opened_at = 0

    def add(self, steps: int, score: float) -> None:
        """Scores that come closer together than the spacing are averaged into one point."""
        if not self.points or steps >= self._opened_at * SPACING:
            self.points.append((steps, score))
            self._merged, self._opened_at = 0, steps
        self._merged += 1
        mean = self.points[-1][1] + (score - self.points[-1][1]) / self._merged
        self.points[-1] = steps, round(mean, 3)
