"""Runs agents that were written for UC Berkeley's CS188 Pac-Man (John DeNero and Dan Klein).

`util`, `game` and `pacman` stand in for the course's modules. They keep its names and its coordinates, in
which (x, y) counts from the bottom left, and are written over the rules in `games.pacman`.
"""
