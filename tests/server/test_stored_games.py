"""Many games at once: their score lists, the bound on agents' games, and copying them to another database."""

from contextlib import closing
from functools import partial
from random import Random
from types import SimpleNamespace

import pytest
from sqlalchemy import insert, select

from games.match import PERSON, Mover
from games.registry import rules
from server.config import Config, Limits
from server.jobs import agent_games as job
from server.storage import agent_games, lists, schema
from tests.support.store import Store, played_on
from tests.support.variants import random_match


@pytest.fixture
def store(database_place):
    with closing(Store(database_place)) as store:
        yield store


def test_score_lists_hold_the_best_of_the_most_played_settings(store, monkeypatch):
    monkeypatch.setattr(lists, "MAX_TABLES", 2)
    rng = Random(0)
    rows = [
        {"game_id": str(number), "line": 0, "game": "g", "settings": "{}", "visitor": "v", "agents": []}
        | {
            "opponent": rng.choice([None] * 4 + ["strong"] * 2 + ["weak"]),
            "kind": rng.choice(["human", "ai"]),
        }
        | {"outcome": rng.choice(["win", "loss"] + ["draw"] * 6), "score": rng.randrange(5)}
        | {"moves": rng.randrange(3), "finished": rng.random()}
        for number in range(200)
    ]
    store.database.run(lambda connection: connection.execute(insert(schema.scores), rows).close())
    rows.sort(key=lambda row: (row["outcome"] == "draw", -row["score"], row["moves"], row["finished"]))
    tables = store.database.browse(partial(lists.score_tables, game="g"))
    for table, opponent in zip(tables, [None, "strong"], strict=True):
        assert table["settings"].get("opponent") == opponent
        for kind in ("human", "assisted", "ai"):
            best = [row["game_id"] for row in rows if (row["opponent"], row["kind"]) == (opponent, kind)]
            assert [entry["id"] for entry in table[kind]] == best[:10]


def test_only_agents_games_give_way_and_first_the_oldest_of_whoever_has_most(store, monkeypatch):
    def ids():
        return set(
            store.database.browse(lambda connection: connection.scalars(select(schema.games.c.id)).all())
        )

    def bound_to(limit):
        config = Config(None, limits=Limits(agent_game_bytes=limit))
        library = SimpleNamespace(writer=store.writer)
        services = SimpleNamespace(
            database=store.database, leases=store.leases, library=library, config=config
        )
        with closing(job.AgentGames(services, SimpleNamespace(is_open="open".__eq__))) as bound:
            bound.enforce()

    monkeypatch.setattr(agent_games, "GAMES_AT_ONCE", 3)
    by_agent = played_on(random_match(rules("2048"), 0, 0), 20)
    tried = by_agent.seek(3)
    action = next(each for each in tried.rules.actions(tried.state) if each != by_agent.actions[3])
    tried = tried.play(action, Mover(PERSON, "ada"))
    store.save(by_agent, "quiet", visitor="quiet", updated=1)
    for number, key in enumerate(["old", "taken over", "newer", "open"], start=2):
        store.save(by_agent, key, updated=number)
    store.save(by_agent, "upload", visitor=None)
    store.save(tried, "variation")
    store.writer.flush()
    bound_to(10**6)
    size = store.database.browse(
        lambda each: each.scalar(select(schema.games.c.agent_bytes).filter_by(id="old"))
    )
    assert size > 0 and len(before := ids()) == 7

    bound_to(4 * size)
    assert before - ids() == {"old"}
    store.save(tried, "taken over", updated=3)  # Not yet written, and so still measured as an agent's.
    bound_to(0)
    assert ids() == {"taken over", "open", "upload", "variation"}
    assert store.count(schema.lines) == 6

    store.save(tried, "board", origin="analysis")
    store.save(tried, "copy for a link", origin="analysis", visitor=None)
    store.writer.flush()
    bound_to(10**6)
    assert {"board", "copy for a link"} <= (before := ids())
    bound_to(0)
    assert before - ids() == {"copy for a link"}


def test_copying_keeps_of_each_game_the_one_that_was_played_last(store, tmp_path):
    short = random_match(rules("2048"), 0, 5)
    long = played_on(played_on(short, 5).seek(2), 3)
    with closing(Store(tmp_path / "other")) as source:
        for each, key, match, updated in [
            (source, "new", short, 1),
            (source, "behind", long, 1),
            (store, "behind", short, 2),
            (source, "ahead", short, 2),
            (store, "ahead", long, 1),
        ]:
            each.save(match, key, updated=updated)
            each.writer.flush()
        assert source.database.copy_to(store.database, replaces=False)["games"] == 1
        assert not any(source.database.copy_to(store.database, replaces=False).values())
    for key in ("new", "behind", "ahead"):
        assert (store.load(key).actions, len(store.load(key).lines)) == (short.actions, 1)
