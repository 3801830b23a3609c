"""An agent that lives behind a URL and answers like the arcade's own `/move` route."""

import json
from contextlib import closing
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from typing import Any
from urllib.parse import quote, unquote, urlsplit, urlunsplit

from ai.agent import Agent, Turn
from games.chance import MAX_SEED
from games.errors import InputError, quoted
from games.text import decode_json

MAX_REPLY_BYTES = 4 * 2**20
DEFAULT_AGENT = "champion"


class WebAgent(Agent):
    """Posts each position to a service. The URL's fragment, if any, is the `agent` that it asks for."""

    def __init__(self, url: str) -> None:
        super().__init__()
        self._url = urlsplit(url)

    def decide(self, turn: Turn[Any, Any]) -> Any:
        question = {
            "position": turn.rules.position(turn.state),
            "agent": unquote(self._url.fragment) or DEFAULT_AGENT,
            "seed": turn.rng.randint(0, MAX_SEED),
        }
        reply = decode_json(self._post(json.dumps(question).encode()), "the service's reply")
        if not isinstance(reply, dict) or "action" not in reply:
            raise InputError(f'the service should reply {{"action": ...}}, not {quoted(reply)}')
        return reply["action"]

    def _post(self, body: bytes) -> bytes:
        url = self._url
        connect = HTTPSConnection if url.scheme == "https" else HTTPConnection
        target = quote(urlunsplit(("", "", url.path or "/", url.query, "")), safe="/%?&=+:,@")
        # A connection that stayed open would shut the other jobs out of a single-threaded service.
        headers = {"Content-Type": "application/json", "Connection": "close"}
        try:
            with closing(connect(url.netloc)) as connection:
                connection.request("POST", target, body, headers)
                response = connection.getresponse()
                reply = response.read(MAX_REPLY_BYTES + 1)
        except (OSError, HTTPException, UnicodeError) as error:
            raise InputError(f"the service at {url.netloc} did not answer: {error}") from None
        if response.status != HTTPStatus.OK:
            raise InputError(
                f"the service answered {response.status}: {reply[:300].decode(errors='replace')}"
            )
        if len(reply) > MAX_REPLY_BYTES:
            raise InputError(f"the service's reply is larger than the limit of {MAX_REPLY_BYTES:,} bytes")
        return reply
