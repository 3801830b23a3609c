"""The champion's compiled board, network, search and learning. Importing any of them imports Numba."""
