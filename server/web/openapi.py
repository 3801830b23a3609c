"""The OpenAPI document, generated from the models."""

from functools import cache

from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

from games.registry import MODULES
from server.web import api_models as models
from server.web.bodies import JsonObject

_SCHEMAS = "#/components/schemas/"
_OPERATIONS: dict[str, tuple[str, type[BaseModel] | None, type[BaseModel]]] = {
    "/api/v1/games": (
        "The games, their settings, their agents and their parameters",
        None,
        models.GamesReply,
    ),
    "/api/v1/games/{game}/actions": ("The legal actions", models.ActionsRequest, models.ActionsReply),
    "/api/v1/games/{game}/step": ("The position after an action", models.StepRequest, models.StepReply),
    "/api/v1/games/{game}/move": ("A fresh agent's move", models.MoveRequest, models.MoveReply),
    "/api/v1/ladders/{game}": ("The standing ranking of this server's agents", None, models.LadderReply),
    "/api/minimax": ("O's move on a board of nine", models.MinimaxRequest, models.MinimaxReply),
}


@cache
def document() -> JsonObject:
    used = {model for _, *pair in _OPERATIONS.values() for model in pair if model} | {models.Refusal}
    _, schemas = models_json_schema(
        [(model, "validation") for model in sorted(used, key=lambda model: model.__name__)],
        ref_template=_SCHEMAS + "{model}",
    )
    health = {"summary": "Whether games can be played", "responses": {"200": {"description": "They can."}}}
    return {
        "openapi": "3.1.0",
        "info": {"title": "Pentacade", "version": "1"},
        "paths": {"/healthz": {"get": health}}
        | {path: _path(path, *rest) for path, rest in _OPERATIONS.items()},
        "components": {"schemas": schemas["$defs"]},
    }


def _path(path: str, summary: str, request: type[BaseModel] | None, reply: type[BaseModel]) -> JsonObject:
    operation: JsonObject = {
        "summary": summary,
        "responses": {
            "200": {"description": summary, **_content(reply)},
            "4XX": {"description": "The request was refused.", **_content(models.Refusal)},
        },
    }
    if "{game}" in path:
        game = {
            "name": "game",
            "in": "path",
            "required": True,
            "schema": {"type": "string", "enum": [*MODULES]},
        }
        operation["parameters"] = [game]
    if request is None:
        return {"get": operation}
    return {"post": {**operation, "requestBody": {"required": True, **_content(request)}}}


def _content(model: type[BaseModel]) -> JsonObject:
    return {"content": {"application/json": {"schema": {"$ref": _SCHEMAS + model.__name__}}}}
