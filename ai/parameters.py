"""Typed, bounded parameters, from which forms, validation and docs are generated."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from inspect import get_annotations
from typing import Annotated, Any, ClassVar, Literal, NotRequired, TypedDict, TypeVar, cast

from pydantic import BeforeValidator, Field, TypeAdapter, create_model

from games.errors import Model, validated
from games.rules import Scalar

T = TypeVar("T", bool, int, float, str)

_TYPES: dict[str, type] = {"bool": bool, "int": int, "float": float, "str": str}


class Option(TypedDict):
    """A parameter or a game's setting, as forms and the API are told it."""

    name: str
    type: str
    default: Scalar
    help: str
    low: NotRequired[float]
    high: NotRequired[float]
    choices: NotRequired[list[Scalar]]


@dataclass(frozen=True)
class Parameter:
    kind: type
    default: Scalar
    low: float | None
    high: float | None
    choices: tuple[Scalar, ...] | None
    help: str

    def describe(self, name: str) -> Option:
        option = Option(name=name, type=self.kind.__name__, default=self.default, help=self.help)
        if self.low is not None:
            option["low"] = self.low
        if self.high is not None:
            option["high"] = self.high
        if self.choices:
            option["choices"] = list(self.choices)
        return option


def param(
    default: T,
    *,
    low: float | None = None,
    high: float | None = None,
    choices: Sequence[T] | None = None,
    help: str = "",
) -> T:
    """Declares a parameter. On an instance, the attribute holds the chosen value."""
    if type(default) not in _TYPES.values():
        raise TypeError(f"a parameter's default must be a bool, int, float or str, not {default!r}")
    return cast(T, Parameter(type(default), default, low, high, tuple(choices) if choices else None, help))


class Tunable:
    """A class whose `param` attributes are set, and checked, by keyword."""

    _parameters: ClassVar[Mapping[str, Parameter]] = {}

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        parameters: dict[str, Parameter] = {}
        for base in reversed(cls.__bases__):
            parameters.update(getattr(base, "_parameters", {}))
        annotations = get_annotations(cls)
        for name, value in list(vars(cls).items()):
            if isinstance(value, Parameter):
                # `weight: float = param(1)` is a float, whatever the default looks like.
                annotation = annotations.get(name)
                kind = _TYPES.get(getattr(annotation, "__name__", str(annotation)), value.kind)
                parameters[name] = replace(value, kind=kind, default=kind(value.default))
                setattr(cls, name, parameters[name].default)
            elif name in parameters:
                parameters[name] = replace(parameters[name], default=value)
        cls._parameters = parameters

    def __init__(self, **values: object) -> None:
        vars(self).update(checked_values(type(self), values))


def parameters_of(tunable: type[Tunable]) -> Mapping[str, Parameter]:
    return tunable._parameters


def describe_parameters(tunable: type[Tunable]) -> list[Option]:
    return [parameter.describe(name) for name, parameter in parameters_of(tunable).items()]


def values_of(tunable: Tunable) -> dict[str, Scalar]:
    return {name: getattr(tunable, name) for name in parameters_of(type(tunable))}


def checked_values(
    tunable: type[Tunable], values: Mapping[str, object], what: str = "parameters"
) -> dict[str, Scalar]:
    """Returns the given values in their declared types; text is converted. Raises InputError."""
    if not values:
        return {}
    return validated(_model(cast(type, tunable)), values, what).model_dump(exclude_unset=True, by_alias=True)


@cache
def _model(tunable: type[Tunable]) -> type[Model]:
    # Names go in as aliases, so that a user's parameter may be called `json` or `model_size`.
    fields: dict[str, Any] = {
        f"field_{index}": (
            _annotation(parameter),
            Field(parameter.default, alias=name, ge=parameter.low, le=parameter.high),
        )
        for index, (name, parameter) in enumerate(parameters_of(tunable).items())
    }
    return create_model(tunable.__name__, __base__=Model, **fields)


def _annotation(parameter: Parameter) -> object:
    if not parameter.choices:
        return parameter.kind
    # A Literal converts nothing, and a SPEC gives its numbers as text.
    converted = BeforeValidator(TypeAdapter(parameter.kind).validate_python)
    return Annotated[Literal[parameter.choices], converted]
