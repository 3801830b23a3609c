"""Reads what a request brings, and names what a route returns."""

from typing import TypeVar

from flask import request
from pydantic_core import from_json

from games.errors import InputError, Model, validated
from games.game import Game
from games.registry import find_game
from games.text import decode_text
from server.errors import NotFound

M = TypeVar("M", bound=Model)

MAX_BODY_BYTES = 256 * 2**10

JsonObject = dict[str, object]
"""A reply that is built only to be sent."""


def read_body(model: type[M]) -> M:
    """Reads the request's JSON, whatever its content type says. The parser refuses deep nesting."""
    text = decode_text(request.get_data(), "the request")
    try:
        data = from_json(text)
    except ValueError as error:
        raise InputError(f"the request is not valid JSON: {error}") from None
    return validated(model, data, "request")


def game_named(name: str) -> Game:
    """Returns the game that a path names."""
    try:
        return find_game(name)
    except InputError as error:
        raise NotFound(str(error)) from None
