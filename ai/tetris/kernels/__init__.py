"""The champion's compiled parts. Importing anything here imports Numba."""
