"""The one error for input that a user can mend, and validation that raises it."""

from typing import TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

M = TypeVar("M", bound=BaseModel)

_PROBLEMS_SHOWN = 3
_QUOTE_LENGTH = 60


class InputError(ValueError):
    """Something that a user supplied is wrong. The message names the cause and is fit to show."""


class IllegalAction(InputError):
    """The action is not one that the position allows."""


class Model(BaseModel):
    """Base of every shape that comes from outside: a misspelt field is refused, not ignored."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


def quoted(value: object) -> str:
    """A user's value, cut short enough to put in a message."""
    text = repr(value)
    return text if len(text) <= _QUOTE_LENGTH else text[: _QUOTE_LENGTH - 3] + "..."


def validated(model: type[M], data: object, what: str) -> M:
    """`data` as a `model`, or an InputError that says where in `what` it is wrong."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        problems = []
        for problem in error.errors(include_url=False)[:_PROBLEMS_SHOWN]:
            where = "".join(
                f"[{part}]" if isinstance(part, int) else f".{part:.40}" for part in problem["loc"]
            )
            problems.append(
                f"{what}{where}: {_reason(model, problem['type'], problem['msg'], problem['loc'])}"
            )
        raise InputError("; ".join(problems)) from None


def _reason(model: type[BaseModel], kind: str, message: str, location: tuple[int | str, ...]) -> str:
    if kind == "extra_forbidden" and len(location) == 1:
        known = ", ".join(field.alias or name for name, field in model.model_fields.items())
        return f"unknown name (known: {known or 'none'})"
    if kind == "model_type":
        return "should be an object"
    return message.removeprefix("Value error, ").replace("Input should", "should")
