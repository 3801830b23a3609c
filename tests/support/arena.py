"""Writes users' agent files, and runs benches and reads their results."""

import json
from contextlib import nullcontext
from pathlib import Path
from textwrap import dedent, indent
from unittest.mock import patch

from ai.arena import referee
from ai.arena.executor import Referees
from tests.support.command import invoke

FIRST_MOVE = "return turn.actions[0]"
JSON_BOT = """
    import json, sys
    for line in sys.stdin:
        question = json.loads(line)
        print(sorted(question), file=sys.stderr)
        action = question["position"]["cells"].index("_")
        print(json.dumps({"action": action, "insight": {"why": "the first"}}), flush=True)
"""
"""A program that plays tic-tac-toe's first empty cell."""


def agent_source(decide=FIRST_MOVE, top="", game="2048"):
    return (
        "import os, random, sys, time\n"
        "from pentacade import Agent, Candidate, Decision, Insight, param\n"
        f"{dedent(top)}\n"
        "class Mine(Agent):\n"
        f"    game = {game!r}\n"
        "    def decide(self, turn):\n"
        f"{indent(dedent(decide).strip(), ' ' * 8)}\n"
    )


def write_agent(path, decide=FIRST_MOVE, top="", game="2048"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(agent_source(decide, top, game), "utf-8")
    return path


def write_bot(path, program, game, protocol="json"):
    """Writes a .toml agent, and beside it the Python program that is its command."""
    path.parent.mkdir(parents=True, exist_ok=True)
    (script := path.with_name(f"{path.stem}-bot.py")).write_text(dedent(program))
    path.write_text(f'game = "{game}"\ncommand = ["python", "{script.name}"]\nprotocol = "{protocol}"\n')
    return path


def agent_options(agents):
    return [part for agent in agents for part in ("--agent", agent)]


def bench(path, game, agents, *options, apart=False):
    """The results that a bench wrote to `path`. Unless its referees are `apart`, they are in this process."""
    with nullcontext() if apart else patch.object(Referees, "_ask", _referee_here):
        result = invoke("bench", game, *agent_options(agents), "--json", path, "--jobs", 1, *options)
    assert result.exit_code == 0, result.output
    return read_results(path)


def _referee_here(_, job):
    return json.loads(json.dumps(referee.play(job)))


def read_results(path):
    def refuse(constant):
        raise AssertionError(f"{constant} is not JSON")

    return json.loads(Path(path).read_text(), parse_constant=refuse)


def games_saved(path):
    return sum(len(agent["games"]) for agent in read_results(path)["agents"]) if path.exists() else 0


def untimed(results):
    """All that must be equal in two runs of one bench."""
    agents = [
        (agent["agent"], [{**game, "ms_per_move": None} for game in agent["games"]])
        for agent in results["agents"]
    ]
    return agents, results["comparison"]
