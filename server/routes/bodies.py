"""Reads what a request brings."""

from typing import TypeVar

from flask import request

from games.errors import InputError, Model, validated
from games.game import Game
from games.registry import find_game
from games.text import decode_json
from server.errors import NotFound
from server.nesting import check_nesting

M = TypeVar("M", bound=Model)

MAX_BODY_BYTES = 256 * 2**10


def read_body(model: type[M]) -> M:
    """The request's JSON, whatever its content type says."""
    data = decode_json(request.get_data(), "the request")
    check_nesting(data, "the request")
    return validated(model, data, "request")


def game_named(name: str) -> Game:
    """The game that a path names."""
    try:
        return find_game(name)
    except InputError as error:
        raise NotFound(str(error)) from None
