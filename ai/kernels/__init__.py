"""What every game's compiled kernels share. Importing anything here imports Numba."""
