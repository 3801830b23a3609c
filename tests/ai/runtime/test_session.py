import gc
import weakref

import pytest

from ai.runtime.entrant import Entrant
from ai.runtime.session import Session
from games.match import opening
from games.registry import all_games


@pytest.mark.parametrize("game", all_games(), ids=lambda game: game.name)
def test_a_seats_agent_is_freed_with_its_session_and_needs_no_collector(game):
    champion = Entrant.built_in("champion").model_dump()
    Session().begin(game.name, champion, seed=0)  # Compiling leaves cycles of its own.
    gc.disable()
    try:
        session = Session()
        session.begin(game.name, champion, seed=0)
        position = game.rules.position(opening(game.rules, 0))
        assert session.play(position, None, moves=1, seconds=1, explain=True, past=False).actions
        agent = weakref.ref(session._seat._player.agent)
        del session
        assert agent() is None
    finally:
        gc.enable()
