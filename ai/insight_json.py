"""Insight as JSON for the page. Users' agents write it too, so it is checked, bounded and rounded."""

import math
from collections.abc import Iterable, Iterator, Mapping
from itertools import count, islice
from numbers import Real
from typing import Any, TypeVar

from ai.insight import Candidate, Insight, InsightJson, Shape, Tree
from games.errors import InputError, quoted
from games.rules import AnyRules

T = TypeVar("T")

# Anything past these is left out: a picture that is too rich is no reason to stop a game.
MAX_CANDIDATES = 256
MAX_PLAN = 200
MAX_SHAPES = 500
MAX_POINTS = 8000
MAX_TREE_NODES = 600
MAX_TREE_DEPTH = 6
MAX_FEATURES = 64
MAX_LAYERS = 8
MAX_UNITS = 128
MAX_TEXT_CHARACTERS = 400

TONES = ("best", "option", "good", "danger", "muted")
_SHAPE_FIELDS = {
    "cell": ("at",),
    "arrow": ("from", "to"),
    "path": ("points",),
    "heat": ("cells",),
    "label": ("at", "text"),
}


def insight_to_json(insight: Insight, rules: AnyRules) -> InsightJson:
    """Returns the insight in JSON values. Raises InputError, naming the field that is malformed."""
    encoder = _Encoder(rules)
    document = {}
    for name, value in vars(insight).items():
        if value is None:
            continue
        try:
            encoded = getattr(encoder, name)(value)
        except (TypeError, ValueError, AttributeError, OverflowError) as error:
            raise InputError(f"insight.{name} is malformed: {error}") from None
        if encoded:
            document[name] = encoded
    return document


def checked_insight(document: Any, seconds: float, rules: AnyRules) -> InsightJson:
    """Returns an insight that another process sent as JSON, held to the same bounds. Raises InputError."""
    try:
        fields = dict(document or {})
        fields["candidates"] = [Candidate(**each) for each in fields.get("candidates") or ()]
        fields["work"] = {"ms": seconds * 1000, **(fields.get("work") or {})}
        insight = Insight(**fields)
    except (TypeError, ValueError) as error:
        raise InputError(f"the insight is malformed: {error}") from None
    return insight_to_json(insight, rules)


class _Encoder:
    """One method for each field of Insight."""

    def __init__(self, rules: AnyRules) -> None:
        self._rules = rules
        self._tree_nodes = count(1)
        self._points_left = MAX_POINTS

    def candidates(self, candidates: Iterable[Candidate]) -> list[dict[str, object]]:
        return [
            _present(
                action=self._action(candidate.action),
                value=_number(candidate.value),
                visits=_number(candidate.visits),
                risk=_number(candidate.risk),
            )
            for candidate in islice(candidates, MAX_CANDIDATES)
        ]

    def unit(self, unit: str) -> str:
        return _text(unit)

    def why(self, why: str) -> str:
        return _text(why)

    def plan(self, plan: Iterable[object]) -> list[object]:
        return [self._action(action) for action in islice(plan, MAX_PLAN)]

    def shapes(self, shapes: Iterable[Shape]) -> list[dict[str, object]]:
        return [self._shape(shape) for shape in islice(shapes, MAX_SHAPES)]

    def tree(self, node: Tree, depth: int = 1) -> dict[str, object]:
        children = node.get("children") if depth < MAX_TREE_DEPTH else None
        return _present(
            action=None if node.get("action") is None else self._action(node["action"]),
            label=None if node.get("label") is None else _text(node["label"]),
            value=_number(node.get("value")),
            visits=_number(node.get("visits")),
            pruned=True if node.get("pruned") else None,
            children=list(self._children(children, depth + 1)) if children else None,
        )

    def features(self, features: Mapping[str, float]) -> dict[str, float]:
        return _present(
            **{_text(name): _number(value) for name, value in islice(features.items(), MAX_FEATURES)}
        )

    def network(self, layers: Iterable[Iterable[float]]) -> list[list[float]]:
        return [
            [_number(unit) or 0 for unit in islice(layer, MAX_UNITS)] for layer in islice(layers, MAX_LAYERS)
        ]

    def work(self, work: Mapping[str, float]) -> dict[str, float]:
        return self.features(work)

    def _children(self, children: Iterable[Tree], depth: int) -> Iterator[dict[str, object]]:
        for child in children:
            if next(self._tree_nodes) >= MAX_TREE_NODES:
                return
            yield self.tree(child, depth)

    def _action(self, action: object) -> object:
        return _plain(action if isinstance(action, dict) else self._rules.action_to_json(action))

    def _shape(self, shape: Shape) -> dict[str, object]:
        kind, tone = shape.get("kind"), shape.get("tone")
        if kind not in _SHAPE_FIELDS:
            raise ValueError(f"a shape's kind is one of {', '.join(_SHAPE_FIELDS)}, not {quoted(kind)}")
        if tone is not None and tone not in TONES:
            raise ValueError(f"a shape's tone is one of {', '.join(TONES)}, not {quoted(tone)}")
        encoded = _present(kind=kind, tone=tone, weight=_number(shape.get("weight")))
        for name in _SHAPE_FIELDS[kind]:
            if name not in shape:
                raise ValueError(f"a shape of kind {kind} needs {name!r}")
            if name == "text":
                encoded[name] = _text(shape[name])
            elif name in ("points", "cells"):
                encoded[name] = self._points(shape[name], 3 if kind == "heat" else 2)
            else:
                encoded[name] = _point(shape[name], 2)
        return encoded

    def _points(self, points: Iterable[Iterable[float]], size: int) -> list[list[float]]:
        encoded = [_point(point, size) for point in islice(points, self._points_left)]
        self._points_left -= len(encoded)
        return encoded


def _point(point: Iterable[float], size: int) -> list[float]:
    numbers = [_number(value) or 0 for value in islice(point, size + 1)]
    if len(numbers) != size:
        raise ValueError(f"{quoted(point)} should hold {size} numbers")
    return numbers


def _number(value: Any) -> float | None:
    """Returns a rounded number, or None for one that is not finite, which JSON cannot hold."""
    if value is None or (type(value) is int and abs(value) < 2**53):
        return value
    if not isinstance(value, Real) and not hasattr(value, "__float__"):
        raise TypeError(f"{quoted(value)} should be a number")
    number = float(value)
    if not math.isfinite(number):
        return None
    number = float(f"{number:.8g}")
    return int(number) if number.is_integer() and abs(number) < 2**53 else number


def _plain(value: object, depth: int = 0) -> object:
    """Returns an action in JSON values."""
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, str):
        return _text(value)
    if isinstance(value, dict) and depth < 4:
        return {_text(key): _plain(item, depth + 1) for key, item in islice(value.items(), 16)}
    if isinstance(value, list | tuple) and depth < 4:
        return [_plain(item, depth + 1) for item in value[:16]]
    return _number(value)


def _text(value: object) -> str:
    return (
        str(value)[:MAX_TEXT_CHARACTERS].encode(errors="replace").decode()
    )  # Half a surrogate pair is not JSON.


def _present(**fields: T | None) -> dict[str, T]:
    return {name: value for name, value in fields.items() if value is not None}
