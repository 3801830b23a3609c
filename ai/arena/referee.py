"""The process that plays a bench's games. It alone knows their seeds, and it checks every move."""

from ai.arena.bout import Bout, seated
from ai.arena.plan import Job
from ai.outside.child import Message, answer_parent
from ai.outside.entrant import Entrant
from ai.outside.hosted import HostedSeat
from ai.outside.seat import LocalSeat, Seat
from ai.spec import Choice
from games.errors import InputError


class Referee:
    """Keeps users' processes alive from one game to the next, for as long as they hold a seat."""

    def __init__(self) -> None:
        self._hosted: dict[str, HostedSeat] = {}

    def answer(self, question: Message) -> Message:
        job = Job(**question)
        earlier, self._hosted = self._hosted, {}
        seats = [self._seat(job, index, entrant, earlier) for index, entrant in enumerate(seated(job))]
        for unwanted in earlier.values():
            unwanted.close()
        try:
            return Bout(job, seats).play().model_dump(exclude_unset=True)
        except InputError as error:
            return {"error": str(error)}

    def _seat(self, job: Job, index: int, entrant: Entrant, earlier: dict[str, HostedSeat]) -> Seat:
        conditions = job.conditions
        if entrant.kind == "built-in":
            return LocalSeat(conditions.rules, Choice(conditions.game, entrant.source, entrant.values).create)
        key = repr((index == job.slot.seat, entrant, conditions.game, conditions.move_timeout))
        seat = earlier.pop(key, None) or HostedSeat(conditions.rules, entrant, conditions.move_timeout)
        self._hosted[key] = seat
        return seat


if __name__ == "__main__":
    answer_parent(Referee().answer)
