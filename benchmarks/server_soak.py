"""Memory while rooms come and go: `python -m benchmarks.server_soak [MINUTES]`."""

import sys
from collections import deque
from itertools import count

from benchmarks.server_crowd import CABINETS, Owner, Person
from benchmarks.server_rig import Loop, RoomClient, arcade

MINUTES = 15
ARRIVALS_A_SECOND = 2
VISITS_AT_ONCE = 30
WATCHER_EVERY = 7


def main(minutes: int) -> None:
    with arcade() as served:
        loop, numbers = Loop(), count()
        visits: deque[list[RoomClient]] = deque()

        def arrive() -> None:
            number = next(numbers)
            game = CABINETS[number % len(CABINETS)]
            if number % WATCHER_EVERY:
                person = Person(loop, served, game, seed=number)
                person.begin()
                owner: Owner = person
            else:
                owner = Owner(loop, served, game, ai=True)
            visits.append([owner, RoomClient(loop, served, owner.room)] if number % 2 else [owner])
            if len(visits) > VISITS_AT_ONCE:
                for client in visits.popleft():
                    client.close()
            loop.after(1 / ARRIVALS_A_SECOND, arrive)

        arrive()
        for minute in range(1, minutes + 1):
            loop.run(60)
            server, total = served.memory()
            print(
                f"minute {minute:2}: server {server:.1f} MB, with workers {total:.1f} MB, "
                f"of which {served.mapped():.1f} MB mapped files; {served.process.num_fds()} open files",
                flush=True,
            )
        print(f"{next(numbers):,} rooms came and went; {loop.dropped} sockets were dropped")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else MINUTES)
