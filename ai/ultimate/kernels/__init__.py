"""Compiled code for ultimate tic-tac-toe. Importing anything here imports Numba."""
