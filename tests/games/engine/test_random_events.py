"""Throws random events at every game, and holds the engine to a model that keeps its own books."""

from collections import Counter
from random import Random
from typing import NamedTuple

import pytest

from games.engine import clock, display, events
from games.engine.credit import credit_of
from games.engine.live_game import Answer, Running
from games.errors import InputError
from games.match import PERSON, advance, opening
from games.registry import MODULES, rules
from games.replay import read_replay, write_replay
from tests.support.engine import ADA, BOB, Rig
from tests.support.random_events import random_events
from tests.support.versus import AT_THE_TOP, battle, side

SEEDS = range(40)
EVENTS = 250
MAX_LOOKS_AT_THE_CLOCK = 300
"""In one step. More means that time is going round in a circle."""
SETTINGS = {
    "tetris": [{}, {"rules": "research"}, {"mode": "sprint"}],
    "tetris-versus": [{}, {"rounds": 3}],
    "pacman": [{"rules": "arcade"}, {"layout": "small"}],
}


class Move(NamedTuple):
    action: object
    state: object
    """The one that it led to."""
    seat: int
    mover: str
    by_hand: bool
    helped: bool
    rewound: bool


class Model:
    """Learns who may move from the events alone, and what help was given from what was on screen."""

    def __init__(self, rig):
        self.rig, self.start = rig, rig.match.state
        self.lines = {0: []}
        self.people = [seat.person for seat in rig.live.seats]
        self.handed_over = [seat.ai for seat in rig.live.seats]
        self.helped = [False] * len(self.people)
        self.rewound = False
        self.only_looking = True
        self.steps = 0
        self.answers = {}
        self.thoughts = set()
        self.seen = Counter()

    def send(self, event):
        """Time comes first and by itself, so that each move has one possible cause."""
        self._step(events.Event())
        while isinstance(self.rig.live.next_move, Answer):
            self._step(events.Event())
        self._step(event)

    def restart_server(self):
        rig, before = self.rig, self.rig.live
        rig.restart_server()
        assert (rig.match.state, rig.live.seats) == (before.match.state, before.seats)
        assert not rig.match.at_end or rig.live.other or rig.live.driver == before.driver.released()
        for forgotten in (rig.effects, self.answers, self.thoughts):
            forgotten.clear()

    def _step(self, event):
        rig = self.rig
        before, known_effects, earlier = rig.match, len(rig.effects), rig.live
        try:
            rig.send(event)
        except InputError:
            assert isinstance(event, events.Command)
            return
        self._note(event)
        ended = self._check_lines(before, event)
        assert [each.line for each in rig.effects[known_effects:] if type(each) is events.Finished] == ended
        self._look_at_the_screen()
        self._look_at_the_clock(earlier, event)
        self._check_that_nothing_is_stuck()

    def _note(self, event):
        own = [seat for seat, person in enumerate(self.people) if person == getattr(event, "by", "")]
        assert own or not isinstance(event, events.Command)
        match event:
            case events.Seek() | events.StepBack():
                self.only_looking = True
            case events.Act() | events.Key(down=True):
                self.only_looking = False
            case events.Switch():
                self.only_looking &= not event.on
                for seat in own:
                    self.handed_over[seat] = event.on
            case events.StepForward() if BOB not in self.people:
                self.steps += 1
            case events.Reseat(index=1):
                self.people[1], self.handed_over[1] = event.seat.person, event.seat.ai
                self.helped[1] = False
                self.steps *= event.seat.ai or event.seat.person == ADA
            case events.Answered():
                self.answers.setdefault(event.answer.agent, list(event.answer.actions))
            case events.DeleteLine():
                del self.lines[event.line]

    def _check_lines(self, before, event):
        """No move is lost or altered. Returns the lines that have just ended."""
        match, ended = self.rig.match, []
        for line_id in match.lines.keys() - self.lines.keys():
            assert not self.only_looking
            self.lines[line_id] = self.lines[before.line_id][: before.index]
            self.rewound = True
            self.seen["variation"] += 1
        assert match.lines.keys() == self.lines.keys()
        for line_id, line in match.lines.items():
            moves = self.lines[line_id]
            if line is not before.lines.get(line_id):
                actions = match.seek(line_id=line_id).actions
                assert actions[: len(moves)] == [move.action for move in moves]
                news = actions[len(moves) :]
                for action in news:
                    moves.append(
                        self._check_move(
                            moves, action, line.run_at(len(moves)), line.stamp_at(len(moves)), event
                        )
                    )
                ended += [line_id] if news and match.rules.outcome(line.end) else []
                self._check_labels(line, moves)
        expected = [self.start, *(move.state for move in self.lines[match.line_id])][match.index]
        assert match.state == match.rules.with_mover(expected, match.next_seat)
        return ended

    def _check_move(self, moves, action, run, stamp, event):
        """Nobody moves in another's seat."""
        rig, mover = self.rig, run.mover
        state = rig.rules.with_mover(moves[-1].state if moves else self.start, run.seat)
        assert (stamp is None) == (rig.rules.clock(state) is None)
        seat, by_hand = rig.rules.mover(state), mover.name == PERSON
        assert run.seat == seat
        if by_hand:
            assert mover.person == self.people[seat]
            assert not rig.live.seats[seat].ai
            assert rig.live.driver.realtime or event.by == mover.person
        else:
            request = next(each for each in rig.requests if mover.name == f"agent {each.id}")
            assert (request.seat, request.hint_for) == (seat, None)
            offered = self.answers[mover.name].pop(0)
            if not rig.game.name.startswith(
                "tetris"
            ):  # Where the rows that a person dropped the piece are added.
                assert offered == rig.rules.action_to_json(action)
                assert state == request.state or moves[-1].mover == mover.name
            self.steps -= not self.handed_over[seat]
            assert self.steps >= 0
        self.seen["by hand" if by_hand else "by an agent"] += 1
        after = advance(rig.rules, state, action, rig.match.seed, stamp)
        name = mover.person or mover.name
        return Move(action, after, seat, name, by_hand, self.helped[seat], self.rewound)

    def _check_labels(self, line, moves):
        """Every label follows from who moved."""
        for seat in range(len(self.people)):
            own = [move for move in moves if move.seat == seat]
            people = {move.mover for move in own if move.by_hand}
            agents = {move.mover for move in own if not move.by_hand}
            if any(move.rewound for move in moves) or len(people) + bool(agents) > 1:
                kind = "assisted"
            else:
                kind = "ai" if agents else "assisted" if any(move.helped for move in own) else "human"
            credit = credit_of(line, seat)
            assert (set(credit.people), set(credit.agents), credit.kind) == (people, agents, kind)
            self.seen[kind] += 1

    def _look_at_the_screen(self):
        live, tick = self.rig.live, self.rig.tick
        display.pace(live)
        for each in live.for_moving_seats():
            if "keys" in display.view(each, tick) and display.status(live) != "playback":
                self.helped[each.turn] = True
        for person in (ADA, BOB):
            own = [seat for seat, holder in enumerate(self.people) if holder == person]
            if own and (thought := display.thought_for(live, person)):
                assert thought.hint_for in (None, person)
                assert thought.seat in own or not {ADA, BOB} <= set(self.people)
                if thought.answer.agent not in self.thoughts:
                    self.thoughts.add(thought.answer.agent)
                    for seat in own if thought.hint_for else {thought.seat} & set(own):
                        self.helped[seat] = True

    def _look_at_the_clock(self, earlier, event):
        """A clock that stops for anything but the end of a round has helped whoever plays by hand."""
        live, rules = self.rig.live, self.rig.rules
        has_stopped = isinstance(earlier.phase, Running) and not isinstance(live.phase, Running)
        if has_stopped and rules.clock(live.match.state) is not None:
            ended = self.rig.status == "over" or rules.rounds_played(live.match.state) > rules.rounds_played(
                earlier.match.state
            )
            self.seen["end of a round"] += ended
            if not ended or isinstance(event, events.Seek | events.StepBack | events.DeleteLine):
                for seat, each in enumerate(live.seats):
                    self.helped[seat] |= not each.ai

    def _check_that_nothing_is_stuck(self):
        rig, live = self.rig, self.rig.live
        due = display.next_change(live, rig.tick)
        assert due is None or due > rig.tick or isinstance(live.next_move, Answer)
        assert (rig.status == "over") == (rig.rules.outcome(live.match.state) is not None)
        assert all(any(each is request for request in rig.requests[::-1]) for each in live.requests)
        if rig.status == "playback":
            assert due is not None
        for each in live.for_moving_seats() if rig.status == "running" else ():
            is_asked = any(request.seat == each.turn for request in live.requests)
            assert (
                not each.is_automatic or is_asked or display.next_change_in_seat(each, rig.tick) is not None
            )


@pytest.fixture(autouse=True)
def _time_cannot_spin(monkeypatch):
    looks, next_due = Counter(), clock.next_due

    def counted(live):
        looks[None] += 1
        assert looks[None] < MAX_LOOKS_AT_THE_CLOCK
        return next_due(live)

    monkeypatch.setattr(clock, "next_due", counted)
    monkeypatch.setattr(Rig, "send", lambda *arguments, send=Rig.send: (looks.clear(), send(*arguments)))


def run(game, seed):
    rng = Random(seed)
    start = opening(rules(game), seed, **rng.choice(SETTINGS.get(game, [{}])))
    if game == "tetris-versus" and seed % 2:  # A round is soon lost, and the next begins.
        start = battle(*[side(AT_THE_TOP[:14], incoming=[rng.randint(1, 6)]) for _ in range(2)], rounds=2)
    rig = Rig(game, start=start, seed=seed)
    model = Model(rig)
    for event in random_events(rig, rng, EVENTS):
        model.send(event)
        if rng.random() < 0.01:
            model.restart_server()
    return model


@pytest.mark.parametrize("game", MODULES)
def test_no_move_is_lost_nobody_moves_in_anothers_seat_and_labels_follow_from_who_moved(game):
    seen = Counter()
    for seed in SEEDS:
        model = run(game, seed)
        seen += model.seen
        read = read_replay(write_replay(model.rig.match))
        assert Counter(tuple(read.seek(line_id=line).actions) for line in read.lines) == Counter(
            tuple(move.action for move in moves) for moves in model.lines.values()
        )
    assert all(seen[what] > 5 for what in ("variation", "by hand", "by an agent", "human", "assisted", "ai"))
    assert seen["end of a round"] > 5 or not rules(game).simultaneous
