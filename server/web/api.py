"""The stateless public API under /api/v1."""

from dataclasses import asdict
from functools import cache

from flask import Blueprint, Flask
from msgspec import json

from ai.parameters import Option, Parameter
from games.chance import new_seed
from games.errors import InputError
from games.game import Game
from games.match import advance
from games.registry import all_games, find_game
from games.rules import AnyRules, State
from server.agents.remote import AgentFailed, RemoteAgent
from server.errors import Unprocessable
from server.rates import Quota
from server.services import Services
from server.web.api_models import ActionsRequest, MoveRequest, StepRequest
from server.web.bodies import JsonObject, game_named, read_body
from server.web.openapi import document
from server.web.visitors import current_visitor

MOVES_AT_ONCE = 64
_OPTION_TYPES = {"boolean": bool, "integer": int, "number": float, "string": str}


def install(app: Flask, services: Services) -> None:
    api = Blueprint("api", __name__, url_prefix="/api/v1")
    thinking = Quota("moves being worked out", MOVES_AT_ONCE // 4, MOVES_AT_ONCE)

    @api.get("/games")
    def games() -> JsonObject:
        describe = services.catalogue.describe
        return {"games": [{**_entry(game.name), "agents": describe(game.name)} for game in all_games()]}

    @api.post("/games/<game>/actions")
    def actions(game: str) -> JsonObject:
        rules = game_named(game).rules
        state = rules.parse(read_body(ActionsRequest).position)
        return {"actions": list(map(rules.action_to_json, rules.actions(state))), **_standing(rules, state)}

    @api.post("/games/<game>/step")
    def step(game: str) -> JsonObject:
        rules, body = game_named(game).rules, read_body(StepRequest)
        state = rules.parse(body.position)
        state = advance(rules, state, rules.legal_action(state, body.action), body.seed)
        return {"position": rules.position(state), **_standing(rules, state)}

    @api.post("/games/<game>/move")
    def move(game: str) -> JsonObject:
        rules, body = game_named(game).rules, read_body(MoveRequest)
        state = rules.parse(body.position)
        chosen = services.catalogue.choose(game, body.agent)
        if rules.outcome(state):
            raise InputError("position: the game is over, so there is no move to make")
        seed = new_seed() if body.seed is None else body.seed
        with thinking.held(current_visitor()), RemoteAgent(services.catalogue, chosen, seed) as agent:
            try:
                thought = agent.play(state, explain=True)
            except AgentFailed as error:
                raise Unprocessable(str(error)) from None
        insight = json.decode(thought.insight) if thought.insight else {}
        tree = {"tree": json.decode(thought.tree)} if thought.tree else {}
        return {"action": thought.actions[0], "insight": insight | tree}

    api.add_url_rule("/openapi.json", "openapi", document)
    app.register_blueprint(api)


def _standing(rules: AnyRules, state: State) -> JsonObject:
    return {"outcome": rules.outcome(state)} | (
        {"winner": rules.winner(state)} if len(rules.seats) > 1 else {}
    )


@cache
def _entry(name: str) -> JsonObject:
    game = find_game(name)
    return {
        "name": game.name,
        "title": game.title,
        "blurb": game.blurb,
        "cabinet": game.cabinet,
        "seats": game.rules.seats,
        "realtime": game.driver.realtime,
        "simultaneous": game.rules.simultaneous,
        "opponent": game.opponent,
        "file_setting": game.rules.file_setting,
        "page_settings": game.page_settings,
        "race": game.race and asdict(game.race),
        "settings": describe_settings(game),
    }


def describe_settings(game: Game) -> list[Option]:
    """A game's settings, in the same form as an agent's parameters."""
    options = []
    for name, schema in game.rules.settings_model.model_json_schema().get("properties", {}).items():
        schema = {**schema.get("anyOf", [{}])[0], **schema}  # An optional setting lists its own type first.
        kind, default = _OPTION_TYPES[schema["type"]], schema.get("default")
        bounds = schema.get("minimum"), schema.get("maximum"), schema.get("enum")
        options.append(Parameter(kind, default, *bounds, schema.get("description", "")).describe(name))
    return options
