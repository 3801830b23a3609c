"""The analysis board's page, the reading of what is pasted there, and the agents' views of a position."""

import re
from typing import Annotated, NotRequired, TypedDict

from flask import Blueprint, Flask, render_template, request
from msgspec import json
from pydantic import Field

from ai.analysis.board import analysis_board_of
from ai.analysis.grid_text import CellError
from ai.insight import InsightJson
from ai.review.scale import Rated, Scale, scale_of
from games.engine.live_game import CHAMPION
from games.errors import InputError, Model
from games.grid import Cell
from games.rules import Outcome, Position
from games.text import decode_text
from server.agents.remote import AgentFailed, RemoteAgent
from server.errors import Unprocessable
from server.rates import Quota, RateLimit
from server.services import Services
from server.web.bodies import game_named, read_body
from server.web.messages import Text
from server.web.visitors import current_visitor

_STORED_ID = re.compile(r"[0-9a-f]{16}")


class Question(Model):
    position: Position
    agent: Text = CHAMPION
    level: Annotated[int, Field(strict=True, ge=0)] = 0
    """Which of the champion's ever deeper searches. Any other agent has only the first."""


class Standing(TypedDict):
    caption: str
    chances: list[Rated]


class Advice(TypedDict):
    action: object
    insight: InsightJson
    tree: dict[str, object] | None
    scale: Standing | None
    """The champion's values, on the game's readable scale."""
    levels: int


class Pasted(TypedDict):
    """A refusal is a reply too, since a position is wrong for much of the time that it is being set up."""

    position: NotRequired[Position]
    outcome: NotRequired[Outcome | None]
    doubt: NotRequired[str | None]
    error: NotRequired[str]
    cell: NotRequired[Cell | None]


def install(app: Flask, services: Services) -> None:
    routes = Blueprint("analysis", __name__)
    readings = RateLimit("positions read", rate=5, burst=30)
    questions = RateLimit("positions analysed", rate=20, burst=100)
    waiting = Quota("positions being analysed", each=8, total=100)

    @routes.get("/analysis/<name>")
    def page(name: str) -> str:
        game, given = game_named(name), request.args.get("position", "")
        is_stored = bool(_STORED_ID.fullmatch(given))
        if is_stored:
            services.library.position(game.rules, given)
        elif given:
            readings.check(current_visitor())
            analysis_board_of(name).read(given)
        return render_template(
            "analysis.html", game=game, mode="analysis", subject=given if is_stored else None
        )

    @routes.post("/app/games/<name>/paste")
    def paste(name: str) -> Pasted:
        readings.check(current_visitor())
        rules = game_named(name).rules
        try:
            state, doubt = analysis_board_of(name).read(decode_text(request.get_data(), "the text"))
        except InputError as error:
            return {"error": str(error), "cell": error.at if isinstance(error, CellError) else None}
        return {"position": rules.position(state), "outcome": rules.outcome(state), "doubt": doubt}

    @routes.post("/app/games/<name>/advice")
    def advice(name: str) -> Advice:
        visitor, rules, question = current_visitor(), game_named(name).rules, read_body(Question)
        questions.check(visitor)
        specs = analysis_board_of(name).levels if question.agent == CHAMPION else (question.agent,)
        if question.level >= len(specs):
            raise InputError(f"request.level: should be less than {len(specs)}")
        state = rules.parse(question.position)
        if rules.outcome(state):
            raise InputError("position: the game is over, so there is no move to make")
        chosen = services.catalogue.choose(name, specs[question.level])
        # One seed, so that a position gets the same advice each time that it is looked at.
        with waiting.held(visitor), RemoteAgent(services.catalogue, chosen, 0, low_priority=True) as agent:
            try:
                thought = agent.play(state, explain=True)
            except AgentFailed as error:
                raise Unprocessable(str(error)) from None
        insight = json.decode(thought.insight or b"{}")
        return Advice(
            action=thought.actions[0],
            insight=insight,
            tree=json.decode(thought.tree or b"null"),
            scale=_standing(name, state, insight) if question.agent == CHAMPION else None,
            levels=len(specs),
        )

    app.register_blueprint(routes)


def _standing(game: str, state: object, insight: InsightJson) -> Standing | None:
    """The scale of a game that has none of its own would only say that the best move is the best."""
    scale = scale_of(game)
    chances = [] if type(scale) is Scale else scale.rate(state, insight)
    return Standing(caption=scale.caption(state), chances=chances) if chances else None
