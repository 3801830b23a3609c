"""A lobby room: an agent plays game after game, for as long as anyone looks, and nothing is stored."""

from games.game import Game
from server import runtime
from server.rooms.room import Room
from server.rooms.seating import Member, Seating
from server.rooms.timeline import Timeline
from server.services import Services

_REST_SECONDS = 3
_RETRY_SECONDS = 30


def cabinet_id(game: Game) -> str:
    return f"lobby-{game.name}"


class Cabinet(Room):
    def __init__(self, services: Services, game: Game) -> None:
        self._resting = False
        seating = Seating(Member(visitor="", ai=True), game.opponent)
        super().__init__(services, _new_game(game), seating, cabinet_id(game))

    @property
    def attended(self) -> bool:
        return True

    @property
    def running(self) -> bool:
        return len(self.audience) > 0 and not self._resting

    def save(self) -> None:
        pass

    def _find_best(self) -> None:
        pass

    def _finish(self) -> None:
        runtime.spawn(self._play_again, _REST_SECONDS)

    def _on_failure(self, seat: int, reason: str) -> None:
        pilot = self.conductor.pilot
        self.conductor.close()
        self._resting = True
        runtime.spawn(self._play_again, _RETRY_SECONDS if pilot and pilot.failure else _REST_SECONDS)

    def _play_again(self, seconds: float) -> None:
        runtime.sleep(seconds)
        if not self.closed:
            self.conductor.close()
            self._resting = False
            self._begin(_new_game(self.game), speed=1)
            self.refresh()


def _new_game(game: Game) -> Timeline:
    return Timeline.begin(game, {**game.page_settings, **game.lobby_settings}, seed=None)
