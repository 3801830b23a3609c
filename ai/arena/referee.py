"""The process that plays a bench's games. It alone knows their seeds, and it checks every move."""

import json
from contextlib import ExitStack, closing

from ai.arena.game import ArenaGame, seated
from ai.arena.plan import Job
from ai.runtime.limits import MOVE_SECONDS
from ai.runtime.process import talk_to_parent
from ai.runtime.seat import open_seat
from games.errors import InputError


def play(job: Job) -> dict[str, object]:
    """Returns a `Played` in JSON values, or an `error` that is the user's to mend."""
    rules, seconds = job.conditions.rules, job.conditions.move_timeout or MOVE_SECONDS
    with ExitStack() as stack:
        seats = [stack.enter_context(closing(open_seat(rules, each, seconds))) for each in seated(job)]
        try:
            return ArenaGame(job, seats).play().model_dump(exclude_unset=True)
        except InputError as error:
            return {"error": str(error)}


if __name__ == "__main__":
    jobs, answers = talk_to_parent()
    for line in jobs:
        answers.write(json.dumps(play(Job(**json.loads(line)))).encode() + b"\n")
        answers.flush()
