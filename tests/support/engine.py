"""Runs the engine as a room does, but on a clock and with agents that the test controls."""

from msgspec import Raw, convert, json

from games.engine import display
from games.engine.credit import credit_of
from games.engine.events import Answered, Ask, Event, Key
from games.engine.live_game import Answer, Seat
from games.engine.snapshot import Snapshot, restore, take_snapshot
from games.engine.step import begin, step
from games.match import Match, opening
from games.registry import find_game

ADA, BOB = "ada", "bob"
INSIGHT = Raw(b'{"why": "first"}')


def agent_seat(spec="medium"):
    return Seat(None, spec, ai=True)


class Rig:
    """By default Ada has the first seat, and an agent any other. Each agent plays its first legal move."""

    def __init__(self, name, *seats, start=None, seed=1, match=None):
        self.game, self.tick = find_game(name), 0
        self.rules = self.game.rules
        match = match or Match.begin(self.rules, start or opening(self.rules, seed), seed)
        seats = seats or (Seat(ADA), agent_seat())[: len(self.rules.seats)]
        self.live = begin(self.game, match, seats, self.tick)
        self.effects = []

    @property
    def match(self):
        return self.live.match

    @property
    def status(self):
        return display.status(self.live)

    @property
    def requests(self):
        return [effect.request for effect in self.effects if isinstance(effect, Ask)]

    def credit(self, seat=0):
        return credit_of(self.match.line, seat)

    def send(self, *events):
        for event in events:
            self.live, effects = step(self.live, event, self.tick)
            self.effects += effects

    def tap(self, *keys):
        for key in keys:
            self.send(Key(ADA, key, True), Key(ADA, key, False))

    def answer(self, request, *actions):
        actions = actions or self.rules.actions(request.state)[:1]
        insight = INSIGHT if request.explain else None
        answer = Answer(tuple(map(self.rules.action_to_json, actions)), request.agent, insight)
        self.send(Answered(request.id, answer))

    def wait(self, ticks):
        """Lets time pass, in which agents answer at once."""
        end = self.tick + ticks
        while self.tick < end:
            self._pass_time(end)

    def until(self, condition, ticks=10**7):
        end = self.tick + ticks
        while not condition():
            assert self.tick < end, f"the game is {self.status} at move {self.match.index}"
            self._pass_time(end)

    def restart_server(self):
        stored = json.decode(json.encode(take_snapshot(self.live).to_json()))
        self.live = restore(self.game, self.match.seek(0), convert(stored, Snapshot), self.tick)

    def _pass_time(self, end):
        if self.live.requests:
            self.answer(self.live.requests[-1])
            return
        due = display.next_change(self.live, self.tick)
        self.tick = end if due is None else min(max(due, self.tick), end)
        self.send(Event())
