"""Pentacade's public Python names. The `games`, `ai` and `server` packages are internal."""

from ai.agent import Agent, Decision
from ai.gym import make_env, make_pettingzoo
from ai.gym.registration import register_environments as _register_environments
from ai.insight import Candidate, Insight
from ai.parameters import param
from ai.search.agents import AlphaBeta, Expectimax, Minimax
from games.registry import rules

__all__ = [
    "Agent",
    "AlphaBeta",
    "Candidate",
    "Decision",
    "Expectimax",
    "Insight",
    "Minimax",
    "make_env",
    "make_pettingzoo",
    "param",
    "rules",
]

_register_environments()


def _main() -> None:
    """Runs the `pentacade` command. It starts here, since this module has the same name in every install."""
    from app import main

    main()
