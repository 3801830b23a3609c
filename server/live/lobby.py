"""The lobby's cabinets, in each of which the champion plays while anyone looks."""

from functools import partial

from msgspec import Raw

from games.engine.live_game import CHAMPION
from games.game import Game
from games.registry import all_games
from server.agents.catalogue import Catalogue
from server.agents.remote import RemoteAgent
from server.live.autoplay import AutoPlay
from server.live.frames import Client

_REST_SECONDS = 3


class Lobby:
    def __init__(self, catalogue: Catalogue) -> None:
        self.games = [game for game in all_games() if game.cabinet is None]
        self._catalogue = catalogue
        self._clients: list[Client] = []
        self._boards: dict[str, AutoPlay] = {}
        self._scenes: dict[str, Raw] = {}

    def join(self, client: Client) -> None:
        self._clients.append(client)
        self._boards = self._boards or {game.name: self._open_board(game) for game in self.games}
        for board in self._boards.values():
            board.watch(True)
        client.frames.show({}, self._scenes)

    def leave(self, client: Client) -> None:
        self._clients.remove(client)
        for board in self._boards.values():
            board.watch(bool(self._clients))

    def close(self) -> None:
        for board in self._boards.values():
            board.close()

    def _open_board(self, game: Game) -> AutoPlay:
        def open_agent(spec: str, seed: int) -> RemoteAgent:
            chosen = self._catalogue.choose(game.name, spec)
            return RemoteAgent(self._catalogue, chosen, seed, stand_in=True, background=True)

        return AutoPlay(
            game,
            {**game.page_settings, **game.lobby_settings},
            [CHAMPION, game.opponent] if game.opponent else [CHAMPION],
            open_agent,
            partial(self._publish, game.name),
            rest_seconds=_REST_SECONDS,
        )

    def _publish(self, game: str) -> None:
        runner = self._boards[game].runner
        self._scenes = {**self._scenes, game: runner.encode_scene(agent=runner.stand_ins[0] or CHAMPION)}
        for client in self._clients:
            client.frames.show({}, self._scenes)
