"""Positions from which a browser test reaches the end of a game in a move or two."""

LAST_SLIDE = {
    "board": [[2, 4, 2, 4], [4, 2, 4, 2], [64, 128, 256, 512], [0, 8, 16, 32]],
    "score": 5000,
}
"""2048, which ends with a slide to the left whatever appears."""

ONE_TO_WIN = {"cells": "XX_OO____", "player": "X"}
"""Tic-tac-toe, which X wins in cell 2."""
