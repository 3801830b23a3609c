"""Snake's compiled code. Importing anything here imports Numba."""
