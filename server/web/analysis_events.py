"""The events of a room that lead to an analysis board, or are sent from one."""

from typing import TYPE_CHECKING

from ai.analysis.board import analysis_board_of
from games.engine.analysis import Explore, TakeAdvice
from games.errors import InputError, Model
from server.live.analysis import MAX_LINKED_MOVES, count_moves, store_lines
from server.live.room_view import describe_room
from server.rates import RateLimit
from server.services import Services
from server.web import messages
from server.web.bodies import JsonObject
from server.web.sockets import Namespace

if TYPE_CHECKING:
    from server.web.room_events import Page


def install(namespace: "Namespace[Page]", services: Services) -> None:
    links = RateLimit("links", rate=0.5, burst=20)

    def link(page: "Page", _: Model) -> JsonObject:
        """Returns the query of `/analysis/<game>` for the position on show, with its lines if it may."""
        room, person = page.room, page.person
        links.check(person)
        runner, recording = room.board_of(person)
        match, record = runner.live.match, recording.record
        # The lines bring the seed, which tells what is to come in a game that is under way.
        is_public = describe_room(room, page.viewer)["replay"] is not None and not record.is_sealed
        if is_public and (room.is_analysis or count_moves(match) <= MAX_LINKED_MOVES):
            is_link = room.is_analysis and record.visitor is None
            key = record.id if is_link else store_lines(services.library, record, match)
            return {"lines": key, "line": match.line_id, "move": match.index}
        if not room.is_analysis:
            room.command(TakeAdvice(person))
        return {"position": services.library.add_position(match.rules, match.state)}

    namespace.on("analysis_link", Model, link)
    namespace.on("results", messages.Move, _results)
    namespace.on("explore", messages.Explore, _explore)


def _results(page: "Page", event: messages.Move) -> JsonObject:
    """Returns what chance could do after a move, for the person to say which it did."""
    if not page.room.is_analysis:
        raise InputError("only an analysis board asks what chance did")
    match, board = page.room.board_of(page.person).runner.live.match, analysis_board_of(page.room.game.name)
    results = match.rules.possible_results(match.state, match.rules.legal_action(match.state, event.action))
    if len(results) == 1:
        return {"results": []}
    return {
        "results": [named._asdict() for named in board.name_results(match.state, results)],
        "question": board.chance_question,
        "position": board.before_chance(match.state, results),
    }


def _explore(page: "Page", event: messages.Explore) -> None:
    page.room.command(Explore(page.person, event.action, event.result))
