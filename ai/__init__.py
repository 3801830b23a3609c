"""Agents, compiled kernels, training and the arena. Internal: programs import `pentacade`."""
