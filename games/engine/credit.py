"""Who earned a line's result. Every label follows from who made its moves, and with what help."""

from typing import Literal

from msgspec import Struct

from games.line import OPENING, PERSON, AnyLine, Help

Kind = Literal["human", "assisted", "ai"]
KINDS: tuple[Kind, ...] = ("human", "assisted", "ai")


class Credit(Struct, frozen=True):
    """Everyone who moved in one seat, in the order of their first moves."""

    people: tuple[str, ...] = ()
    agents: tuple[str, ...] = ()
    help: frozenset[Help] = frozenset()

    @property
    def kind(self) -> Kind:
        """The score list that the seat's result belongs in."""
        if self.agents and not self.people and "rewind" not in self.help:
            return "ai"
        return "assisted" if self.agents or self.help or len(self.people) > 1 else "human"

    @property
    def only_agent(self) -> str | None:
        return self.agents[0] if len(self.agents) == 1 and not self.people else None


def credit_of(line: AnyLine, seat: int, first: int = 0) -> Credit:
    """Leaves out the moves before `first`."""
    runs = (run for run, _ in line.counted_runs(first))
    movers = [run.mover for run in runs if run.seat == seat and run.mover.name != OPENING]
    helps = frozenset(given for mover in movers for given in mover.help)
    # The other seat may have made every move since the fork, as when an agent is given another try.
    is_variation = any("rewind" in run.mover.help for run in line.runs)
    return Credit(
        people=tuple(dict.fromkeys(mover.person for mover in movers if mover.name == PERSON)),
        agents=tuple(dict.fromkeys(mover.name for mover in movers if mover.name != PERSON)),
        help=helps | {"rewind"} if is_variation else helps,
    )
