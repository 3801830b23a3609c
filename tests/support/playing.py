"""Plays games by hand through a room."""

import json

from games.registry import rules
from games.replay import read_replay


def state_of(seat):
    return rules(seat.room["game"]).parse(seat.frame["position"])


def move(seat, count=1):
    """Makes the first legal move of a turn-based game, so many times or to its end."""
    for _ in range(count):
        frame = seat.until(lambda frame: frame["outcome"] or frame["mover"] in seat.room["seats"])
        if not frame["outcome"]:
            seat.do("act", action=rules(seat.room["game"]).actions(state_of(seat))[0])
            seat.until(lambda after, before=frame: after["index"] > before["index"])


def play_out(seat):
    """By hand to the end. Gives the id of the replay."""
    while not seat.frame["outcome"]:
        move(seat)
    return seat.wait(lambda: seat.room["replay"])


def match_of(visitor, replay):
    """A stored game, downloaded and played again through the rules."""
    return read_replay(visitor.get(f"/app/replays/{replay}").content)


def as_json(value):
    return json.loads(json.dumps(value, allow_nan=False))
