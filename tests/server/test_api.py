import json
import zlib

import pytest

from games.match import advance, opening
from games.registry import MODULES, all_games
from server.web import api_models
from tests.support.command import ROOT
from tests.support.playing import as_json

GAMES = pytest.mark.parametrize("game", all_games(), ids=lambda game: game.name)
EMPTY = {"cells": "_________", "player": "X"}


def test_the_catalogue_has_every_game_with_its_settings_and_agents(visitor):
    reply = visitor.get("/api/v1/games").json()
    games = {game.name: game for game in api_models.GamesReply.model_validate(reply).games}
    assert list(games) == list(MODULES)
    for game in all_games():
        entry = games[game.name]
        assert [setting.name for setting in entry.settings] == list(game.rules.settings_model.model_fields)
        assert {"champion", "random"} <= {agent.name for agent in entry.agents}
        assert all(agent.description for agent in entry.agents)
    width = games["snake"].settings[0]
    assert (width.type, width.low, width.high, width.default) == ("int", 4, 60, 20)


@GAMES
def test_a_program_can_play_a_match(visitor, game):
    rules, state = game.rules, opening(game.rules, 4)
    position = as_json(rules.position(state))

    def ask(route, model, **body):
        reply = visitor.post(f"/api/v1/games/{game.name}/{route}", json={"position": position, **body}).json()
        model.model_validate(reply)
        return reply

    for _ in range(3):
        legal = ask("actions", api_models.ActionsReply)
        move = ask("move", api_models.MoveReply, agent="random", seed=9)
        assert move["action"] == ask("move", api_models.MoveReply, agent="random", seed=9)["action"]
        assert move["action"] in legal["actions"]
        assert ("winner" in legal) == (len(rules.seats) == 2)
        state = advance(rules, state, rules.legal_action(state, move["action"]), 4)
        position = ask("step", api_models.StepReply, action=move["action"], seed=4)["position"]
        assert position == as_json(rules.position(state))


def test_a_move_comes_with_its_whole_insight(visitor):
    body = {"position": {"cells": "XX_OO____", "player": "X"}, "agent": "alphabeta:depth=3"}
    reply = visitor.post("/api/v1/games/tictactoe/move", json=body).json()
    assert reply["action"] == 2
    assert {"candidates", "why", "tree", "work"} <= reply["insight"].keys()


@pytest.mark.parametrize(
    ("path", "body", "status", "cause"),
    [
        ("chess/actions", {"position": {}}, 404, "unknown game 'chess'"),
        ("tictactoe/actions", {}, 400, "request.position"),
        ("tictactoe/actions", {"position": {"cells": "X", "player": "X"}}, 400, "position.cells"),
        ("tictactoe/step", {"position": EMPTY, "action": 9, "seed": 0}, 400, "not legal"),
        ("tictactoe/step", {"position": EMPTY, "action": 0, "seed": 2**53}, 400, "request.seed"),
        ("tictactoe/move", {"position": {**EMPTY, "cells": "XXXOO____"}, "agent": "random"}, 400, "is over"),
        ("tictactoe/move", {"position": EMPTY, "agent": "app.py"}, 400, "has no agent"),
        ("tictactoe/move", {"position": EMPTY, "agent": "minimax:depth=1000"}, 400, "minimax.depth"),
        ("tictactoe/actions", b"{", 400, "not valid JSON"),
        ("tictactoe/actions", b'{"position": ' + b"[" * 300 + b"]" * 300 + b"}", 400, "recursion limit"),
        ("tictactoe/actions", b"[" * 200_000, 400, "recursion limit"),
        ("tictactoe/actions", b" " * 300_000, 413, "limit of 262,144 bytes"),
        ("tictactoe/dance", {}, 404, "nothing at this address"),
    ],
    ids=range(13),
)
def test_a_refusal_says_what_is_wrong(visitor, path, body, status, cause):
    reply = visitor.post(f"/api/v1/games/{path}", data=body if isinstance(body, bytes) else json.dumps(body))
    assert reply.status_code == status
    assert cause in reply.json()["error"]


def test_a_request_cannot_name_a_file_of_weights(visitor):
    position = {"cells": "_" * 81, "board": None, "player": "X"}
    reply = visitor.post(
        "/api/v1/games/ultimate/move", json={"position": position, "agent": "champion:weights=app.py"}
    )
    assert "not a name saved in the lab" in reply.json()["error"]


def test_openapi_describes_the_routes_and_refers_only_to_what_it_has(visitor):
    reply = visitor.get("/api/v1/openapi.json")
    document = reply.json()
    assert {"/healthz", "/api/v1/games/{game}/move", "/api/minimax"} <= document["paths"].keys()
    referred = {part.split('"')[0] for part in reply.text.split("#/components/schemas/")[1:]}
    assert referred == document["components"]["schemas"].keys()


@pytest.mark.parametrize("path", ["/", "/play/2048", "/history", "/scores", "/race/snake"])
def test_a_page_is_served_with_a_strict_policy_and_a_cookie(visitor, path):
    reply = visitor.get(path)
    assert reply.status_code == 200
    assert reply.headers["Content-Security-Policy"].startswith("default-src 'self';")
    assert "unsafe" not in reply.headers["Content-Security-Policy"]
    assert "HttpOnly" in reply.headers["Set-Cookie"]
    assert "Set-Cookie" not in visitor.get(path).headers


@pytest.mark.parametrize(
    "path",
    ["/nowhere", "/play/<script>", "/watch/gone", "/replay/gone", "/static/..%2Fapp.py", "/static/ui"],
)
def test_a_missing_page_looks_like_the_rest(visitor, path):
    reply = visitor.get(path)
    assert (reply.status_code, reply.headers["Content-Type"]) == (404, "text/html; charset=utf-8")
    assert "Pentacade" in reply.text
    assert "<script>" not in reply.text


def test_static_files_are_compressed_and_revalidated(visitor):
    source = (ROOT / "static" / "types.js").read_bytes()
    visitor.headers["Accept-Encoding"] = "gzip, deflate"
    reply = visitor.get("/static/types.js", stream=True)
    assert zlib.decompress(reply.raw.read()) == source
    assert reply.headers["Content-Type"].startswith("text/javascript")
    assert (
        visitor.get("/static/types.js", headers={"If-None-Match": reply.headers["ETag"]}).status_code == 304
    )
    assert (
        visitor.get("/static/types.js", headers={"Accept-Encoding": "identity"}, stream=True).raw.read()
        == source
    )
