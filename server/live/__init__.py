"""Runs the engine: one runner for rooms, races, the lobby and the lab's board."""
