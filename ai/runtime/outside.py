"""The seat of an outside agent. Nothing that the agent says is believed until it has been checked here."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from time import perf_counter
from typing import Any
from urllib.parse import unquote, urlsplit

from ai.insight_json import checked_insight
from ai.player import Move
from ai.runtime.bot import Bot, Printed, ProcessBot
from ai.runtime.entrant import BotFile, Entrant, read_bot_file
from ai.runtime.faults import AgentFault, Fault, Kind
from ai.runtime.folder import is_toml
from ai.runtime.launcher import home_of, is_confined, locate_command
from ai.runtime.limits import END_SECONDS, LOAD_SECONDS, MOVE_SECONDS
from ai.runtime.protocols import DEFAULT_AGENT, Adapter, JsonAdapter, Past, find_adapter, read_reply
from ai.runtime.text import one_line, printable, shortened
from ai.runtime.url_bot import WebBot
from games.errors import IllegalAction, InputError, Model, validated
from games.registry import find_game
from games.rules import AnyRules, State

_MAX_FAULT_CHARACTERS = 800
_DENIAL = re.compile(
    "permission ?(denied|error)|not permitted|access ?denied|EACCES|EPERM|ENOENT|no such file|not found"
    "|name resolution|name or service|no space|too large|size limit"
    "|out of memory|bad_alloc|can't start new|temporarily unavailable",
    re.IGNORECASE,
)
_MISSING_MODULE = re.compile(r"No module named '(\w{1,100})")
_CONFINED = "It is confined to its own files, with no network and bounded resources; --trust lifts that."


class Description(Model):
    name: str
    game: str
    text: str = ""
    parameters: list[dict[str, Any]] = []


class _HostReply(Model):
    result: dict[str, Any] = {}
    fault: Fault | None = None
    flooded_at: str = ""


class _HostMove(Model):
    action: object
    seconds: float
    insight: Any


class PythonAdapter(Adapter):
    """Speaks with `ai.runtime.host`."""

    def move(self, state: State, explain: bool, past: Past | None) -> Move:
        assert isinstance(self.bot, ProcessBot)
        began = perf_counter()
        result = _ask_host(
            self.bot, "move", self.move_seconds, position=self.rules.position(state), explain=explain
        )
        move = validated(_HostMove, result, "the agent's reply")
        return Move(move.action, min(max(move.seconds, 0), perf_counter() - began), move.insight)

    def end(self) -> None:
        self.bot.ask('{"ask": "end"}', END_SECONDS)


class OutsideSeat:
    """With `seed_globals`, an agent that draws from `random`, NumPy or PyTorch is repeatable too."""

    def __init__(
        self,
        rules: AnyRules,
        entrant: Entrant,
        move_seconds: float = MOVE_SECONDS,
        load_seconds: float = LOAD_SECONDS,
        seed_globals: bool = True,
    ) -> None:
        self._rules, self._entrant, self._seed_globals = rules, entrant, seed_globals
        self._move_seconds, self._load_seconds = move_seconds, max(load_seconds, move_seconds)
        self._bot: Bot | None = None

    @property
    def is_service(self) -> bool:
        return isinstance(self._bot, WebBot)

    def begin(self, seed: int) -> None:
        self.close()
        rules, entrant = self._rules, self._entrant
        with _explained(entrant, "load"):
            file = _bot_file(entrant, rules.name)
            if file and file.url:
                self._bot = WebBot(file.url)
                self._adapter: Adapter = (web := JsonAdapter(rules, self._bot, seed, self._move_seconds))
                web.agent = unquote(urlsplit(file.url).fragment) or DEFAULT_AGENT
                return
            adapter = find_adapter(rules.name, file.protocol) if file else PythonAdapter
            self._bot = bot = ProcessBot(
                entrant, file.command if file else None, rules.name, self._load_seconds
            )
            self._adapter = adapter(rules, bot, seed, self._move_seconds)
            bot.start()
            if file:
                self._adapter.think_seconds = file.think_seconds
            else:
                arguments = {
                    "game": rules.name,
                    "values": entrant.values,
                    "seed": seed,
                    "seed_globals": self._seed_globals,
                }
                _ask_host(bot, "begin", self._load_seconds, **_paths(entrant), **arguments)

    def move(self, state: State, explain: bool = False, past: Past | None = None) -> Move:
        with _explained(self._entrant, "crash"):
            move = self._adapter.move(state, explain, past)
            action = self._rules.legal_action(state, move.action)
            insight = checked_insight(move.insight, move.seconds, self._rules) if explain else None
        return Move(action, move.seconds, insight)

    def take_printed(self) -> Printed:
        tail, flood = self._bot.take_printed() if self._bot else Printed()
        return Printed(_with_real_paths(tail, self._entrant), flood and _in_users_terms(flood, self._entrant))

    def cancel(self) -> None:
        if bot := self._bot:
            bot.cancel()

    def close(self) -> None:
        bot, self._bot = self._bot, None
        if bot:
            with suppress(AgentFault):
                self._adapter.end()
            bot.stop()


def describe(entrant: Entrant, game: str | None = None, load_seconds: float = LOAD_SECONDS) -> Description:
    """Returns what an outside agent plays, and its parameters. Raises AgentFault."""
    with _explained(entrant, "load"):
        if file := _bot_file(entrant, game):
            find_adapter(file.game, file.protocol)
            if file.command:
                locate_command(file.command, entrant)
            kind = "A service" if file.url else f"A program that speaks the {file.protocol} protocol"
            return Description(
                name="the service" if file.url else "the program", game=file.game, text=f"{kind}."
            )
        bot = ProcessBot(entrant, None, "", load_seconds)
        try:
            bot.start()
            result = _ask_host(bot, "describe", load_seconds, game=game, **_paths(entrant))
        finally:
            bot.stop()
        description = validated(Description, result, "the agent's reply")
        find_game(description.game)
        return description


def _bot_file(entrant: Entrant, game: str | None) -> BotFile | None:
    """Returns what the agent's .toml file says, or would if it had one. Returns None for a Python agent."""
    if entrant.kind == "url":
        assert game
        return BotFile(game=game, url=entrant.source)
    assert entrant.snapshot
    if entrant.snapshot.problem:
        raise InputError(entrant.snapshot.problem)
    if not is_toml(path := Path(entrant.snapshot.path)):
        return None
    file = read_bot_file(path)
    if game not in (None, find_game(file.game).name):
        raise InputError(f"{path.name} plays {file.game}, not {game}")
    if entrant.values:
        raise InputError(f"{path.name} takes no parameters; put them in its command")
    return file


def _paths(entrant: Entrant) -> dict[str, str]:
    assert entrant.snapshot
    copy = Path(entrant.snapshot.path)
    return {"path": str(home_of(entrant) / copy.name), "copy": str(copy.parent)}


def _ask_host(bot: ProcessBot, request: str, seconds: float, /, **arguments: Any) -> dict[str, Any]:
    line = bot.ask(
        json.dumps({"ask": request, **arguments}), seconds, "a move" if request == "move" else "loading"
    )
    reply = validated(_HostReply, read_reply(line), "the agent's reply")
    bot.flooded_at = reply.flooded_at
    if reply.fault:
        raise AgentFault(**reply.fault.model_dump())
    return reply.result


@contextmanager
def _explained(entrant: Entrant, kind: Kind) -> Iterator[None]:
    """Turns wrong input into a fault of this kind, and words any fault for the agent's author."""
    try:
        try:
            yield
        except InputError as error:
            raise AgentFault(
                "illegal" if isinstance(error, IllegalAction) else kind, one_line(str(error))
            ) from None
    except AgentFault as failed:
        failed.fault = _in_users_terms(failed.fault, entrant)
        failed.args = (failed.fault.message,)
        raise


def _in_users_terms(fault: Fault, entrant: Entrant) -> Fault:
    """Returns the fault with the user's own paths, and says so if confinement may have caused it."""
    message = shortened(_with_real_paths(fault.message, entrant), _MAX_FAULT_CHARACTERS)
    if entrant.file and not entrant.trusted:
        missing = _MISSING_MODULE.search(message)
        if missing and any((entrant.file.parent / f"{missing[1]}{end}").exists() for end in ("", ".py")):
            message += (
                f". {missing[1]} is hidden as another agent; begin a helper's name with _, or use --trust."
            )
        elif fault.kind in ("memory", "limit") or (
            is_confined(entrant)
            and fault.kind != "illegal"
            and _DENIAL.search(f"{message}\n{fault.traceback}")
            and "the command '" not in message
        ):
            message += f". {_CONFINED}"
    return Fault(kind=fault.kind, message=message, traceback=_with_real_paths(fault.traceback, entrant))


def _with_real_paths(text: str, entrant: Entrant) -> str:
    if not (entrant.snapshot and entrant.file):
        return text
    return printable(text.replace(str(Path(entrant.snapshot.path).parent), str(entrant.file.parent)))
