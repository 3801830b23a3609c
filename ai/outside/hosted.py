"""The seat of a user's agent, which runs in a process of its own under time and memory limits."""

import signal
from typing import Any, NoReturn

from ai.outside.child import Child, ChildGone, Message
from ai.outside.entrant import Entrant
from ai.outside.faults import AgentFailed, Fault
from ai.outside.printing import FLOOD_BYTES, Drain, split_dump
from ai.outside.seat import Move, Printed
from ai.outside.text import one_line
from games.errors import IllegalAction
from games.rules import AnyRules

MOVE_SECONDS = 10.0
SETUP_SECONDS = 20.0
"""For running the file and `prepare`. A longer limit on a move raises it too."""


class HostProcess:
    """The parent's end of `ai.outside.host`, which starts when first asked, and again after it has died."""

    def __init__(self) -> None:
        self._child: Child | None = None
        self._printed = Printed()

    def ask(self, question: Message, seconds: float, doing: str) -> Message:
        """Raises AgentFailed."""
        try:
            child = self._child or self._start()
            answer = child.ask(question, seconds)
        except TimeoutError:
            self._fail_by_time(seconds, doing)
        except ChildGone:
            self._fail_by_death()
        if "fault" in answer:
            raise AgentFailed(**answer["fault"])
        return answer

    def printed(self) -> Printed:
        """What was printed since this was last asked."""
        if self._child:
            try:
                self._collect(self._child.ask({"ask": "end"}, MOVE_SECONDS)["flooded_at"])
            except (TimeoutError, ChildGone):
                self.close()
        printed, self._printed = self._printed, Printed()
        return printed

    def close(self) -> None:
        if self._child:
            self._child.stop()
            self._child = None

    def _start(self) -> Child:
        self._child = Child("ai.outside.host", capture=True)
        assert self._child.output
        self._drain = Drain(self._child.output)
        self._child.ask({"ask": "hello"})  # Starting Python is not the agent's time.
        return self._child

    def _fail_by_time(self, seconds: float, doing: str) -> NoReturn:
        assert self._child
        self._child.interrupt()
        self.close()
        raise AgentFailed("timeout", overtime(doing, seconds), self._collect()) from None

    def _fail_by_death(self) -> NoReturn:
        assert self._child
        status = self._child.wait()
        self.close()
        stack = self._collect()
        if status is not None and status < 0:
            raise AgentFailed(
                "crash", f"the agent's process died: {signal.strsignal(-status)}", stack
            ) from None
        raise AgentFailed("exit", f"the agent's process exited with {status}", stack) from None

    def _collect(self, flooded_at: str = "") -> str:
        """Keeps the agent's output, and gives the traceback that its process left, if any."""
        size, output = self._drain.collect()
        tail, stack = split_dump(output)
        message = f"the agent printed over {FLOOD_BYTES // 2**20} MiB in one game; only the end is kept"
        flood = Fault(kind="flood", message=message, traceback=flooded_at or stack)
        self._printed = Printed(tail, flood if size > FLOOD_BYTES else None)
        return stack


class HostedSeat:
    """With `seed_globals`, an agent that draws from the `random` module or NumPy's is repeatable too."""

    def __init__(
        self, rules: AnyRules, entrant: Entrant, move_seconds: float | None = None, seed_globals: bool = True
    ) -> None:
        self._rules = rules
        self._who = {"game": rules.name, "entrant": entrant.model_dump(), "seed_globals": seed_globals}
        self._move_seconds = move_seconds or MOVE_SECONDS
        self._host = HostProcess()
        self._never_loads: AgentFailed | None = None

    def begin(self, seed: int) -> None:
        if self._never_loads:
            raise self._never_loads.with_traceback(None)
        try:
            self._ask(
                {"ask": "begin", "seed": seed, **self._who}, max(SETUP_SECONDS, self._move_seconds), "loading"
            )
        except AgentFailed as failed:
            if failed.fault.kind == "timeout":
                self._never_loads = failed  # Waiting again for each game would only hold the run up.
            raise

    def move(self, state: Any, explain: bool = False) -> Move:
        question = {"ask": "move", "position": self._rules.position(state), "explain": explain}
        move = Move(**self._ask(question, self._move_seconds, "a move"))
        try:
            # The agent shares its process with the first check, and could have changed the rules there.
            return move._replace(action=self._rules.legal_action(state, move.action))
        except IllegalAction as error:
            raise AgentFailed("illegal", one_line(str(error))) from None

    def end(self) -> Printed:
        return self._host.printed()

    def close(self) -> None:
        self._host.close()

    def _ask(self, question: Message, seconds: float, doing: str) -> Message:
        try:
            return self._host.ask(question, seconds, doing)
        except AgentFailed as failed:
            if failed.fault.kind == "memory":
                self._host.close()
            raise


def overtime(doing: str, seconds: float) -> str:
    return f"{doing} took longer than the limit of {seconds:g} s"
