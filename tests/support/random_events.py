"""Whatever might happen next to a live game, sensible or not, drawn from a seeded generator."""

from games.engine import events
from games.engine.live_game import SPEEDS, Answer, Seat
from games.match import advance
from tests.support.engine import ADA, BOB, INSIGHT

_MAX_BATCH_MOVES = 20


def random_events(rig, rng, count):
    """Leaves some kinds out of each run, since a game that is never rewound reaches other states."""
    groups = [
        (events.Seek, events.StepBack),
        (events.Key, events.Act),
        (events.Switch, events.StepForward),
        (events.Hint,),
        (events.Reseat,),
        (events.Pause, events.Attend),
    ]
    left_out = tuple(kind for group in groups if rng.random() < 0.3 for kind in group)
    drawn = (_random_event(rig, rng) for _ in range(count))
    return (event for event in drawn if not isinstance(event, left_out))


def _random_event(rig, rng):
    """Moves the rig's clock on, if it is time that passes."""
    draw = rng.random()
    if draw < 0.25:
        rig.tick += rng.choice([0, 1, 20, 130, 450, 3000])
        return events.Event()
    if draw < 0.5 and rig.requests:
        return _reply(rig, rng, rng.choice(rig.requests[-rng.choice([1, 1, 1, 1, 3]) :]))
    by = rng.choice([ADA, BOB] if rig.live.between_friends or rng.random() < 0.05 else [ADA])
    if draw < 0.72:
        return _input(rig, rng, by)
    return _control(rig, rng, by) if draw < 0.95 else _from_the_room(rig, rng)


def _input(rig, rng, by):
    if rig.live.driver.keys and rng.random() < 0.9:
        return events.Key(by, rng.choice([*rig.live.driver.keys * 5, "sideways"]), rng.random() < 0.7)
    actions = [rig.rules.action_to_json(action) for action in rig.rules.actions(rig.match.state)]
    return events.Act(by, rng.choice([*actions, "sideways"]))


def _control(rig, rng, by):
    line = rng.choice([*rig.match.lines, 999])
    return rng.choice(
        [
            *[events.Switch(by, rng.random() < 0.5), events.Pause(by, rng.random() < 0.3)] * 3,
            *[events.StepForward(by)] * 2,
            events.StepBack(by),
            events.Seek(by, rng.randint(-1, rig.match.line.length + 1)),
            events.Seek(by, line=line),
            events.MakeMainLine(by, line),
            events.DeleteLine(by, line),
            events.Hint(by),
            events.ChooseAgent(by, rng.choice(["champion", "random"])),
            events.SetSpeed(by, rng.choice([*SPEEDS, "turbo", "turbo", 3])),
            events.Configure(by, rng.choice([{}, {"shift_repeat": 0, "shift_delay": 0}])),
            events.ReleaseKeys(by),
        ]
    )


def _from_the_room(rig, rng):
    seats = rig.live.seats
    choices = [
        events.Attend(rng.random() < 0.7),
        events.Watch(rng.random() < 0.6),
        events.Reseat(0, seats[0]),
    ]
    if len(seats) > 1:
        given = seats[0].help & {"rewind"}
        holders = [{"ai": True}, {"ai": True}, {"person": ADA}, {"person": BOB}, {"person": BOB}, {}]
        choices += [events.Reseat(1, Seat(**rng.choice(holders), help=given))] * 2
    return rng.choice(choices)


def _reply(rig, rng, request):
    """Each answer is signed with its request's id, so that a move can be traced to it."""
    draw, rules = rng.random(), rig.rules
    if draw < 0.04:
        return events.Failed(request.id, "it crashed")
    state, actions = request.state, []
    for _ in range(rng.randint(1, min(request.moves, _MAX_BATCH_MOVES))):
        if legal := rules.actions(state):
            action = rng.choice(legal)
            actions.append(rules.action_to_json(action))
            state = advance(rules, state, action, rig.match.seed)
    if draw < 0.1:
        actions = rng.choice([[], [*actions[:-1], "sideways"], [*actions, actions[-1]]])
    insight = INSIGHT if request.explain else None
    return events.Answered(request.id, Answer(tuple(actions), f"agent {request.id}", insight))
