"""The languages in which outside agents are asked for moves.

A protocol that belongs to one game is that game's module of the same name, which offers an `ADAPTER`.
"""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from importlib import import_module
from importlib.util import find_spec
from random import Random
from time import perf_counter
from typing import Any

from ai.player import Move
from ai.registry import package_of
from ai.runtime.bot import Bot
from ai.runtime.limits import MAX_REPLY_BYTES, THINK_SECONDS
from games.chance import MAX_SEED
from games.errors import InputError, quoted
from games.rules import AnyRules
from games.text import decode_json

GAME_PROTOCOLS = ("codingame", "tbp")
DEFAULT_AGENT = "champion"

Past = Callable[[], tuple[Any, Sequence[Any]]]
"""Returns the game so far: its first state, and the actions since."""


class Adapter(ABC):
    """Speaks one protocol with one bot for one game. `seed` is the agent's own."""

    think_seconds = THINK_SECONDS
    """For a bot that thinks until it is asked."""

    def __init__(self, rules: AnyRules, bot: Bot, seed: int, move_seconds: float) -> None:
        self.rules, self.bot, self.rng, self.move_seconds = rules, bot, Random(seed), move_seconds

    @abstractmethod
    def move(self, state: Any, explain: bool, past: Past | None) -> Move:
        """Returns the bot's answer in JSON values, unchecked. Raises AgentFault or InputError."""

    def end(self) -> None:  # noqa: B027
        """Tells the bot that the game is over, if the protocol has a way to. May raise AgentFault."""


class JsonAdapter(Adapter):
    """Asks as the arcade's own `/move` route is asked."""

    agent = DEFAULT_AGENT

    def move(self, state: Any, explain: bool, past: Past | None) -> Move:
        question = {
            "position": self.rules.position(state),
            "agent": self.agent,
            "seed": self.rng.randint(0, MAX_SEED),
        }
        began = perf_counter()
        reply = read_reply(self.bot.ask(json.dumps(question), self.move_seconds))
        if not isinstance(reply, dict) or "action" not in reply:
            raise InputError(f'the agent should reply {{"action": ...}}, not {quoted(reply)}')
        return Move(reply["action"], perf_counter() - began, reply.get("insight"))


def read_reply(reply: bytes) -> Any:
    """Raises InputError."""
    if len(reply) > MAX_REPLY_BYTES:
        raise InputError(f"the agent's reply is larger than the limit of {MAX_REPLY_BYTES:,} bytes")
    return decode_json(reply, f"the agent's reply {quoted(reply[:80].decode(errors='replace').strip())}")


def find_adapter(game: str, protocol: str) -> type[Adapter]:
    """Raises InputError."""
    package = package_of(game).__name__
    known = [name for name in GAME_PROTOCOLS if find_spec(f"{package}.{name}")]
    if protocol != "json" and protocol not in known:
        raise InputError(f"{game} has no protocol {quoted(protocol)} (known: {', '.join(['json', *known])})")
    return import_module(f"{package}.{protocol}").ADAPTER if protocol in known else JsonAdapter
