"""The puzzles page: which puzzle is next, a room to try it in, and the verdict on an answer."""

import time
from contextlib import suppress
from itertools import zip_longest

from flask import Blueprint, Flask, render_template, request
from msgspec import to_builtins
from msgspec.structs import replace

from ai.review.puzzle import Puzzle, starter_puzzles
from games.engine.live_game import Seat
from games.errors import InputError, Model
from games.registry import all_games, find_game
from server.errors import NotFound
from server.jobs.review import Reviewer
from server.live.new_game import Start, new_game
from server.live.registry import RoomRegistry
from server.rates import RateLimit
from server.services import Services
from server.storage import puzzles, reviews
from server.web.bodies import game_named, read_body
from server.web.reviews import finished_line
from server.web.visitors import current_visitor

GAMES_SEARCHED = 3
"""So many of a visitor's latest games are reviewed, unasked, when they come for puzzles."""


class Answer(Model):
    action: object
    """Null gives up."""


def install(app: Flask, services: Services, rooms: RoomRegistry, reviewer: Reviewer) -> None:
    routes, database = Blueprint("puzzles", __name__), services.database
    tries = RateLimit("puzzles", rate=2, burst=40)

    def find(visitor: str, key: str) -> puzzles.Stored:
        tries.check(visitor)
        if stored := database.browse(lambda connection: puzzles.load(connection, visitor, key)):
            return stored
        if starter := next((each for each in _starters() if each.id == key), None):
            return puzzles.Stored(starter)
        raise NotFound("there is no such puzzle; its game may have been deleted")

    def search_latest_games(visitor: str) -> bool:
        """Returns True while any of them is being reviewed."""
        results = database.browse(lambda connection: reviews.results_of(connection, visitor))
        waiting = [result for result in results[-GAMES_SEARCHED:] if not result["reviewed"]]
        for result in waiting:
            with suppress(InputError):  # The next visit tries again.
                reviewer.start(visitor, finished_line(services, visitor, result["id"], result["line"]))
        return bool(waiting)

    @routes.get("/puzzles")
    def page() -> str:
        visitor, only = current_visitor(), request.args.get("game")
        only = only and game_named(only).name
        tries.check(visitor)
        is_searching = search_latest_games(visitor)
        known = database.browse(lambda connection: puzzles.standings(connection, visitor))
        waiting = sorted((each.due, each.game, each.id) for each in known if each.due is not None)
        seen = {each.id for each in known}
        waiting += [(0, each.game, each.id) for each in _starters() if each.id not in seen]
        waiting = [each for each in waiting if not only or each[1] == only]
        if due := [each for each in waiting if each[0] <= time.time()]:
            _, game, key = due[0]
            return render_template("play.html", game=find_game(game), mode="puzzle", subject=key)
        return render_template("puzzles.html", later=len(waiting), is_searching=is_searching)

    @routes.post("/app/puzzles/<key>/room")
    def open_room(key: str) -> dict[str, object]:
        visitor = current_visitor()
        stored = find(visitor, key)
        for game_id in database.browse(lambda connection: puzzles.boards_of(connection, visitor)):
            with suppress(InputError):
                rooms.delete_game(visitor, game_id)
        game = find_game(stored.puzzle.game)
        state = game.rules.parse(stored.puzzle.position)
        saved = new_game(game, Start({}, position=state), [Seat(visitor)] * len(game.rules.seats))
        saved = replace(saved, record=replace(saved.record, origin="puzzle"))
        assert saved.snapshot
        room = rooms.open(visitor, saved, saved.snapshot, game.rules.mover(state), is_stored=False)
        rooms.hand_over(room)
        about = {
            "replay": stored.game_id,
            "returning": stored.solves_left > 1,
            "caption": stored.puzzle.judgement.caption,
        }
        return {"room": room.id, "token": room.members[0].token, **about}

    @routes.post("/app/puzzles/<key>/answer")
    def answer(key: str) -> dict[str, object]:
        visitor, action = current_visitor(), read_body(Answer).action
        stored = find(visitor, key)
        is_solved = action is not None and stored.puzzle.accepts(action)
        due = database.run(lambda connection: puzzles.record_answer(connection, visitor, stored, is_solved))
        return {
            "solved": is_solved,
            "returns": due is not None,
            "judgement": to_builtins(stored.puzzle.judgement),
        }

    app.register_blueprint(routes)


def _starters() -> list[Puzzle]:
    """Returns the puzzles from the champions' games, with the games taking turns."""
    rounds = zip_longest(*(starter_puzzles(game.name) for game in all_games()))
    return [puzzle for each in rounds for puzzle in each if puzzle]
