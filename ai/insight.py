"""What an agent shows of its thinking: one schema for every game."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

Shape = Mapping[str, Any]
"""Something to draw, in board coordinates (fractions allowed), with an optional `tone`:

    {"kind": "cell", "at": point}
    {"kind": "arrow", "from": point, "to": point, "weight": 0 to 1}
    {"kind": "path", "points": [point, ...]}
    {"kind": "heat", "cells": [[*point, 0 to 1], ...]}
    {"kind": "label", "at": point, "text": "..."}

The tones are "best" (the default), "option", "good", "danger" and "muted".
"""

Tree = Mapping[str, Any]
"""The top of a search: `action` or `label`, `value`, `visits`, `pruned` and `children`, all optional."""

InsightJson = dict[str, Any]
"""An Insight in JSON values, without its empty fields."""


@dataclass(frozen=True)
class Candidate:
    """An action that was weighed. A higher value is better for the mover; risk is a probability."""

    action: Any
    value: float | None = None
    visits: int | None = None
    risk: float | None = None


@dataclass(frozen=True, kw_only=True)
class Insight:
    candidates: Sequence[Candidate] = ()
    unit: str | None = None
    """What the candidates' values count."""
    plan: Sequence[Any] = ()
    """The actions expected from here on, starting with the one chosen."""
    why: str | None = None
    shapes: Sequence[Shape] = ()
    tree: Tree | None = None
    features: Mapping[str, float] | None = None
    network: Sequence[Sequence[float]] | None = None
    """Activations, layer by layer."""
    work: Mapping[str, float] | None = None
    """`depth`, `nodes` and `ms`. The arcade fills in `ms` if the agent does not."""
