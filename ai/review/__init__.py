"""Judges moves on a scale that a person can read, such as the chance of winning. It never imports Numba."""
