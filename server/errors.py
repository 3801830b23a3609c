"""Refusals that call for another status than 400."""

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


def status_of(error: InputError) -> int:
    statuses = {Forbidden: 403, NotFound: 404, Unprocessable: 422, TooMany: 429, Unavailable: 503}
    return statuses.get(type(error), 400)
