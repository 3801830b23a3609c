"""Tetris agents."""

from ai.tetris.textbook import Dellacherie, Greedy, Lookahead

AGENTS = {"champion": Dellacherie, "greedy": Greedy, "lookahead": Lookahead, "dellacherie": Dellacherie}
