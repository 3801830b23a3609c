"""`POST /api/minimax`, which stands in for an existing tic-tac-toe move service."""

from random import Random

from flask import Blueprint, request

from ai.tictactoe.service import next_move
from games.errors import InputError
from games.text import decode_json

MAX_BODY_BYTES = 16_384

blueprint = Blueprint("move_service", __name__)


@blueprint.post("/api/minimax")
def minimax() -> dict[str, int]:
    # A known client fails on any field that is not an integer, so the reply has no other.
    return {"next_move": next_move(_body(), Random())}


def _body() -> object:
    """Clients give JSON all sorts of content types, so only what is not JSON can count as a form."""
    request.max_content_length = MAX_BODY_BYTES
    try:
        return decode_json(request.get_data(), "the request's body")
    except InputError:
        if any(request.form.values()):
            return request.form.to_dict()
        raise
