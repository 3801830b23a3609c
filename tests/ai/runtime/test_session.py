import gc
import weakref
from unittest.mock import MagicMock

import pytest
from ai.worker import seat

from games.match import opening
from games.registry import all_games


@pytest.mark.parametrize("game", all_games(), ids=lambda game: game.name)
def test_a_seats_agent_is_freed_with_its_session_and_needs_no_collector(game, monkeypatch):
    monkeypatch.setattr(seat, "current_channel", lambda: MagicMock(interruptibly=lambda work: work()))
    seat.Session().create(game.name, "champion", {}, None, seed=0)  # Compiling leaves cycles of its own.
    gc.disable()
    try:
        session = seat.Session()
        session.create(game.name, "champion", {}, None, seed=0)
        session.play(game.rules.position(opening(game.rules, 0)), None, moves=1, seconds=1, explain=True)
        agent = weakref.ref(session._player.agent)
        del session
        assert agent() is None
    finally:
        gc.enable()
