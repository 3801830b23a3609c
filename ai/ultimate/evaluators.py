"""Evaluators for the searches that are running. Their caches are too large to give one to every agent."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from ai.ultimate.kernels.network import Evaluator, Network, new_evaluator
from ai.ultimate.weights_file import shipped_network


class Evaluators:
    def __init__(self, network: Network) -> None:
        self._network = network
        self._idle: list[Evaluator] = []

    @contextmanager
    def borrowed(self) -> Iterator[Evaluator]:
        try:
            evaluator = self._idle.pop()
        except IndexError:
            evaluator = new_evaluator(self._network)
        yield evaluator
        self._idle.append(evaluator)


@cache
def shipped_evaluators(rules: str) -> Evaluators:
    return Evaluators(shipped_network(rules))
