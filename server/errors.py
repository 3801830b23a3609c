"""Refusals that call for another status than 400."""

from typing import NamedTuple

from games.errors import InputError


class NotFound(InputError):
    pass


class Forbidden(InputError):
    pass


class Unprocessable(InputError):
    """The request is well-formed, but the agent that it names failed."""


class TooMany(InputError):
    """This visitor is past a limit of their own."""


class Unavailable(InputError):
    """The request is fine, but the house is full or a part of it has failed."""


class Holder(NamedTuple):
    """A server that holds a lease, and where it listens."""

    id: str
    host: str
    port: int


class HeldElsewhere(Unavailable):
    """Another server holds the lease. A request that ends in this is passed on to that server."""

    def __init__(self, holder: Holder) -> None:
        super().__init__("the server that has this does not answer; please try again in a few seconds")
        self.holder = holder


def status_of(error: InputError) -> int:
    statuses = {Forbidden: 403, NotFound: 404, Unprocessable: 422, TooMany: 429, Unavailable: 503}
    return next((status for kind, status in statuses.items() if isinstance(error, kind)), 400)
