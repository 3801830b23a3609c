"""Refuses deep JSON before anything that recurses gets to see it."""

from games.errors import InputError

MAX_NESTING = 16


def check_nesting(data: object, what: str) -> None:
    level = [data]
    for _ in range(MAX_NESTING + 1):
        groups = [each for each in level if isinstance(each, dict | list)]
        if not groups:
            return
        level = [item for group in groups for item in (group.values() if isinstance(group, dict) else group)]
    raise InputError(f"{what} is nested more than {MAX_NESTING} deep")
