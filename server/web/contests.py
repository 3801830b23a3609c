"""Daily games and challenges: their pages, each visitor's one try, and the standings."""

import hashlib
import time
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from flask import Blueprint, Flask, render_template
from sqlalchemy import Connection

from games.chance import new_seed
from games.engine.credit import credit_of
from games.engine.live_game import Seat
from games.engine.snapshot import Snapshot
from games.errors import InputError, Model
from games.game import Game
from games.match import Match
from games.registry import find_game
from games.rules import Count
from server import runtime
from server.errors import Forbidden, NotFound
from server.jobs.daily_champion import DailyChampion
from server.live.new_game import Start, new_game
from server.live.registry import RoomRegistry
from server.rates import RateLimit
from server.services import Services
from server.storage import contests
from server.storage.contests import Contest, Entry
from server.storage.record import Record, SavedGame
from server.storage.writer import GAME_LEASE
from server.web.bodies import game_named, read_body
from server.web.messages import Text
from server.web.visitors import current_visitor


class NewChallenge(Model):
    replay: Text
    line: Count


def install(app: Flask, services: Services, rooms: RoomRegistry) -> None:
    routes, database, library = Blueprint("contests", __name__), services.database, services.library
    champion, entering = DailyChampion(services), runtime.new_lock()
    requests = RateLimit("requests about daily games and challenges", rate=5, burst=60)

    def find(key: str) -> Contest:
        requests.check(current_visitor())
        if contest := database.browse(lambda connection: contests.find(connection, key)):
            return contest
        raise NotFound("there is no such daily game or challenge")

    @routes.get("/daily/<name>")
    def daily_page(name: str) -> str:
        game = game_named(name)
        if not game.has_daily:
            raise NotFound(f"{game.title} has no daily game; only the cabinets for one player do")
        requests.check(current_visitor())
        today = _todays_contest(game)
        database.run(lambda connection: contests.add(connection, today))
        return render_template("play.html", game=game, mode="daily", subject=today.id)

    @routes.get("/challenge/<key>")
    def challenge_page(key: str) -> str:
        return render_template("play.html", game=find_game(find(key).game), mode="challenge", subject=key)

    @routes.post("/app/challenges")
    def add_challenge() -> dict[str, str]:
        visitor, wish = current_visitor(), read_body(NewChallenge)
        requests.check(visitor)
        contest, entry = _challenge_from(library.replay(wish.replay), wish.line, visitor)
        database.run(lambda connection: contests.add(connection, contest, entry))
        return {"id": contest.id}

    @routes.post("/app/contests/<key>/try")
    def enter(key: str) -> dict[str, str]:
        """Returns the id of the visitor's try if they have begun it, and otherwise a room for it."""
        visitor, contest = current_visitor(), find(key)
        services.leases.take(GAME_LEASE + contest.game_id(visitor))
        with entering:
            entry = database.run(lambda connection: contests.entry_of(connection, contest, visitor))
            with suppress(NotFound):
                return {"replay": library.game(entry.replay if entry else contest.game_id(visitor)).record.id}
            if entry:
                raise Forbidden("you have had your try, and have since deleted it from History")
            if contest.ends and time.time() >= contest.ends:
                raise Forbidden("that day is over; reload the page for today's game")
            saved = _new_try(contest, visitor)
            assert saved.snapshot
            room = rooms.open(visitor, saved, saved.snapshot, 0, is_stored=False)
            library.writer.flush(saved.record.id)
        rooms.hand_over(room)
        return {"room": room.id, "token": room.members[0].token}

    @routes.get("/app/contests/<key>")
    def standings(key: str) -> dict[str, object]:
        visitor, contest = current_visitor(), find(key)
        if contest.kind == "daily" and contest.champion_score is None:
            champion.start(contest)
        return database.browse(lambda connection: _standings(connection, contest, visitor))

    app.register_blueprint(routes)


def _todays_contest(game: Game) -> Contest:
    """Returns one with a new seed. It counts only if it is the first of the day to be stored."""
    today = datetime.fromtimestamp(time.time(), UTC).replace(hour=0, minute=0, second=0, microsecond=0)
    saved = new_game(game, Start(game.page_settings, new_seed()), ())
    start, ends = game.rules.position(saved.match.start), (today + timedelta(days=1)).timestamp()
    return Contest(
        f"{game.name}-{today:%Y-%m-%d}", game.name, saved.match.seed, saved.record.settings, start, ends
    )


def _challenge_from(saved: SavedGame, line_id: int, visitor: str) -> tuple[Contest, Entry]:
    record, match = saved.record, saved.match.seek(line_id=line_id)
    rules = match.rules
    if record.visitor != visitor or len(rules.seats) > 1 or not rules.outcome(match.state) or not match.index:
        raise InputError("a challenge is made from a game for one that you have played to its end")
    if rules.is_ranked_by_time(record.settings):
        raise InputError("a challenge compares scores, and this game is played against the clock")
    key = hashlib.sha256(f"challenge {record.id} {line_id} {visitor}".encode()).hexdigest()[:20]
    entry = Entry(
        visitor,
        record.id,
        credit_of(match.line, 0).kind,
        rules.score(match.state),
        match.state.moves,
        record.updated,
    )
    return Contest(key, rules.name, match.seed, record.settings, rules.position(match.start)), entry


def _new_try(contest: Contest, visitor: str) -> SavedGame:
    """The player is not told the seed, so it does not count as help."""
    rules = find_game(contest.game).rules
    record = Record(
        id=contest.game_id(visitor),
        settings=contest.settings,
        origin=contest.kind,
        contest=contest.id,
        sealed_until=contest.ends,
    )
    match = Match.begin(rules, rules.parse(contest.start), contest.seed)
    return SavedGame(record, match, Snapshot((Seat(visitor),), line=0))


def _standings(connection: Connection, contest: Contest, visitor: str) -> dict[str, object]:
    own = contests.entry_of(connection, contest, visitor)
    # A replay shows the seed, so it waits for the day's end, or in a challenge for the visitor's own try.
    may_replay = time.time() >= contest.ends if contest.ends else own is not None

    def describe(entry: Entry) -> dict[str, object]:
        is_late = contest.ends is not None and entry.finished >= contest.ends
        return {
            **{name: getattr(entry, name) for name in ("nickname", "kind", "score", "moves")},
            "place": None if is_late else 1 + contests.count_ranked(connection, contest, above=entry.score),
            "you": entry.visitor == visitor,
            "replay": entry.replay if may_replay else None,
        }

    return {
        "kind": contest.kind,
        "ends": contest.ends,
        "champion": contest.champion_score,
        "players": contests.count_ranked(connection, contest),
        "leaders": [describe(entry) for entry in contests.leaders(connection, contest)],
        "own": own and describe(own),
    }
