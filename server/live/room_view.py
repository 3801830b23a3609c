"""Describes a room to one of its pages. docs/protocol.md lists the fields."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from games.engine.credit import credit_of
from games.line import FRIEND
from games.match import AnyMatch
from server.live.frames import Fields
from server.live.new_game import opponent_of
from server.live.tally import credits_so_far, tally_of
from server.storage.lists import describe_player

if TYPE_CHECKING:
    from server.live.room import Room, Viewer


def describe_room(room: "Room", viewer: "Viewer") -> Fields:
    person, visitor, present = viewer.person, viewer.client.visitor, room.present()
    runner, recording = room.board_of(person)
    live, record, seat = runner.live, recording.record, room.seat_of(person)
    names = {**room.nicknames, **record.nicknames}
    credits = credits_so_far(live)
    opponent = opponent_of(room.live.seats, seat)
    shows_seed = not record.is_sealed and (record.finished or "seed" in live.seats[seat].help)
    return {
        "id": room.id,
        "game": room.game.name,
        "settings": record.settings,
        "realtime": live.driver.realtime,
        "record": record.id,
        "origin": record.origin,
        "role": "player" if person else "spectator",
        "seats": live.seats_of(person),
        "seat": seat,
        "contest": record.contest,
        "sealed": record.is_sealed,
        "seed": live.match.seed if shows_seed else None,
        "ai": any(live.seats[index].ai for index in live.seats_of(person or room.host)),
        "agent": live.seats[seat].agent,
        "opponent": opponent,
        "speed": live.speed,
        "controllers": [each.agent if each.ai else None for each in live.seats],
        "players": [describe_player(credit, visitor, names) for credit in credits],
        "kind": credits[seat].kind,
        "help": sorted(credits[seat].help),
        "best": room.best.get(person or "", {}),
        "by_time": room.game.rules.is_ranked_by_time(record.settings),
        "best_run": room.best_run,
        "lines": _describe_lines(live.match, visitor, names),
        "invite": room.invite if person and opponent == FRIEND else None,
        "friend_present": len(present) > 1,
        "rematch": room.rematch and person and ("sent" if room.rematch.by == person else "received"),
        "tally": tally_of(credits, room.results) if opponent else None,
        "attended": bool(present),
        "spectators": sum(not each.person for each in room.viewers),
        "replay": record.id if record.finished else None,
        "notice": live.notice or room.services.library.writer.problem,
    }


def _describe_lines(match: AnyMatch, visitor: str, names: Mapping[str, str]) -> list[Fields]:
    rules, seats = match.rules, range(len(match.rules.seats))
    return [
        {
            "id": line_id,
            "parent": line.parent,
            "fork": line.fork,
            "length": line.length,
            "score": rules.score(line.end),
            "outcome": rules.outcome(line.end),
            "by": [describe_player(credit_of(line, seat, line.fork), visitor, names) for seat in seats],
        }
        for line_id, line in match.lines.items()
    ]
