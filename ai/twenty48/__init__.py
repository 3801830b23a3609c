"""The agents that play 2048."""

from ai.agent import Agent
from ai.random_agent import RandomAgent

AGENTS: dict[str, type[Agent]] = {"champion": RandomAgent, "expectimax": RandomAgent, "minimax": RandomAgent}
