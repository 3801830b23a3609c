"""Routes for what is stored: history, scores, nicknames, positions and replays."""

from functools import partial
from io import BytesIO
from typing import NotRequired, TypedDict

from flask import Blueprint, Flask, Response, make_response, request, send_file

from games.chance import Chance
from games.errors import InputError, Model, validated
from games.registry import find_game
from games.rules import A, Position, Rules, S
from games.text import Nickname, decode_text
from server import runtime
from server.rates import Quota, RateLimit
from server.services import Services
from server.storage import lists
from server.storage.writer import GAME_LEASE
from server.web.bodies import JsonObject, game_named, read_body
from server.web.relay import answer_of_holder
from server.web.visitors import current_visitor

MAX_UPLOAD_BYTES = 16 * 2**20


class NewNickname(Model):
    nickname: Nickname


class NewPosition(Model):
    game: str
    position: Position


class Preview(TypedDict):
    text: str
    position: NotRequired[Position]
    error: NotRequired[str]


class HistoryQuery(Model):
    game: str | None = None
    before: float | None = None


def install(app: Flask, services: Services) -> None:
    routes = Blueprint("records", __name__, url_prefix="/app")
    database, library = services.database, services.library
    writes = RateLimit("things saved", rate=5, burst=60)
    previews = RateLimit("previews", rate=5, burst=30)
    uploads = Quota("uploads under way", each=2, total=8)
    downloads = Quota("downloads under way", each=2, total=8)
    counting_scores = runtime.new_lock()  # One at a time, which leaves connections free for other pages.

    @routes.get("/history")
    def history() -> lists.HistoryPage:
        query = validated(HistoryQuery, {key: value for key, value in request.args.items() if value}, "query")
        visitor, game = current_visitor(), query.game and find_game(query.game).name
        library.writer.flush()
        return database.browse(lambda connection: lists.history(connection, visitor, game, query.before))

    @routes.get("/scores")
    def scores() -> JsonObject:
        game = find_game(request.args.get("game", "")).name
        with counting_scores:
            return {"tables": database.browse(lambda connection: lists.score_tables(connection, game))}

    @routes.get("/nickname")
    def nickname() -> JsonObject:
        visitor = current_visitor()
        return {
            "nickname": database.browse(lambda connection: lists.nicknames(connection, [visitor])).get(
                visitor
            )
        }

    @routes.put("/nickname")
    def set_nickname() -> JsonObject:
        visitor, name = current_visitor(), read_body(NewNickname).nickname
        writes.check(visitor)
        database.run(lambda connection: lists.set_nickname(connection, visitor, name))
        return {"nickname": name}

    @routes.post("/positions")
    def add_position() -> JsonObject:
        writes.check(current_visitor())
        body = read_body(NewPosition)
        rules = find_game(body.game).rules
        return {"id": library.add_position(rules, rules.parse(body.position))}

    @routes.post("/games/<game>/files")
    def add_file(game: str) -> JsonObject:
        writes.check(current_visitor())
        rules = game_named(game).rules
        state = rules.start_from_file(request.get_data(), Chance(0), **_settings_in_query(rules))
        return {"id": library.add_position(rules, state)}

    @routes.post("/games/<game>/preview")
    def preview(game: str) -> Preview:
        """Returns how a game would start, from the body's file if there is one. Nothing is stored."""
        previews.check(current_visitor())
        rules, data = game_named(game).rules, request.get_data()
        text = decode_text(data, "the file")
        try:
            settings = _settings_in_query(rules)
            start = partial(rules.start_from_file, data) if data else rules.start
            return {"text": text, "position": rules.position(start(Chance(0), **settings))}
        except InputError as error:
            # A file is wrong for most of the time that it is being typed, and its text is wanted to mend it.
            return {"text": text, "error": str(error)}

    @routes.get("/replays/<replay>")
    def download(replay: str) -> Response:
        if answer := answer_of_holder(services.leases, GAME_LEASE + replay):
            return make_response(answer)
        saved = library.replay(replay)
        with downloads.held(current_visitor()):
            data = library.replay_file(saved)
        name = f"pentacade-{saved.match.rules.name}-{saved.record.id}.json"
        # As JSON it would be compressed, which for a long game would hold the rooms up.
        return send_file(BytesIO(data), "application/octet-stream", as_attachment=True, download_name=name)

    @routes.post("/replays")
    def upload() -> JsonObject:
        writes.check(current_visitor())
        request.max_content_length = MAX_UPLOAD_BYTES
        with uploads.held(current_visitor()):
            return {"id": library.add_replay(request.get_data())}

    app.register_blueprint(routes)


def _settings_in_query(rules: Rules[S, A]) -> dict[str, object]:
    return validated(rules.settings_model, request.args.to_dict(), "settings").model_dump(exclude_unset=True)
