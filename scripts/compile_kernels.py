"""Fills the kernel cache for every built-in agent: `python -m scripts.compile_kernels`."""

from concurrent.futures import ProcessPoolExecutor

from ai.registry import PACKAGES, agents_of
from ai.runtime.compiled import needs_compiling, note_compiled


def compile_game(game: str) -> None:
    for name, agent in agents_of(game).items():
        if needs_compiling(game, name):
            agent().prepare()
            note_compiled(game, name)


if __name__ == "__main__":
    with ProcessPoolExecutor() as processes:
        list(processes.map(compile_game, PACKAGES))
