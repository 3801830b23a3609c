"""Reads what a request brings."""

from typing import TypeVar

from flask import request

from games.errors import InputError, Model, validated
from games.game import Game
from games.registry import find_game
from games.text import decode_json
from server.errors import NotFound

M = TypeVar("M", bound=Model)

MAX_BODY_BYTES = 256 * 2**10
MAX_NESTING = 16


def read_body(model: type[M]) -> M:
    """The request's JSON, whatever its content type says."""
    data = decode_json(request.get_data(), "the request")
    _check_nesting(data)
    return validated(model, data, "request")


def game_named(name: str) -> Game:
    """The game that a path names."""
    try:
        return find_game(name)
    except InputError as error:
        raise NotFound(str(error)) from None


def _check_nesting(data: object) -> None:
    level = [data]
    for _ in range(MAX_NESTING + 1):
        groups = [
            each.values() if isinstance(each, dict) else each
            for each in level
            if isinstance(each, dict | list)
        ]
        if not groups:
            return
        level = [item for group in groups for item in group]
    raise InputError(f"the request is nested more than {MAX_NESTING} deep")
