"""A record of the top of a search, from which its plan and its tree are shown."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from ai.insight import Tree

RECORDED_LEVELS = 5
BRANCHES_SHOWN = (12, 6, 4)
"""How many children are shown at each level of the tree."""


@dataclass(slots=True)
class Trace:
    """A move, or a chance event. Its value is the searching seat's."""

    level: int = 0
    action: object = None
    probability: float | None = None
    value: float = 0.0
    sign: int = 1
    """1 where the highest-valued child is chosen, -1 where the lowest is, 0 where they are averaged."""
    pruned: bool = False
    children: list["Trace"] = field(default_factory=list)

    def move(self, action: object) -> "Trace | None":
        return self._add(Trace(self.level + 1, action=action))

    def chance(self, probability: float) -> "Trace | None":
        # A move with one result needs no level of its own.
        return self if probability == 1 else self._add(Trace(self.level + 1, probability=probability))

    def prune_moves(self, actions: Iterable[object]) -> None:
        for action in actions:
            self._add(Trace(self.level + 1, action=action, pruned=True))

    def prune_chance(self) -> None:
        self._add(Trace(self.level + 1, probability=0, pruned=True))

    def line(self) -> Iterator[object]:
        """Yields this move and those expected to follow it."""
        if self.probability is None:
            yield self.action
        if self.children:
            yield from self._ranked()[0].line()

    def tree(self) -> Tree:
        """Returns the top levels, best moves and likeliest events first."""
        node: dict[str, object] = {"pruned": True} if self.pruned else {"value": self.value}
        if self.probability is not None:
            node["label"] = "other outcomes" if self.pruned else f"chance {self.probability:.1%}"
        elif self.level:
            node["action"] = self.action
        if self.children and self.level < len(BRANCHES_SHOWN):
            ranked, room = self._ranked(), BRANCHES_SHOWN[self.level]
            if len(ranked) > room and ranked[-1].pruned:
                ranked[room - 1] = ranked[-1]  # Keep a cut in view.
            node["children"] = [child.tree() for child in ranked[:room]]
        return node

    def _ranked(self) -> list["Trace"]:
        if self.sign == 0:
            return sorted(self.children, key=lambda child: -(child.probability or 0))
        return sorted(self.children, key=lambda child: (child.pruned, -self.sign * child.value))

    def _add(self, child: "Trace") -> "Trace | None":
        if self.level == RECORDED_LEVELS:
            return None
        self.children.append(child)
        return child
