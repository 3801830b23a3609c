"""Bots that speak the Tetris Bot Protocol, alone and in a battle."""

import json
from contextlib import closing, contextmanager, suppress
from itertools import product
from pathlib import Path
from random import Random

import pytest

from ai.runtime.entrant import Entrant, read_bot_file
from ai.runtime.faults import AgentFault
from ai.runtime.seat import open_seat
from ai.runtime.snapshot import Snapshots
from ai.tetris import tbp
from ai.tetris.tbp_messages import Location
from games.chance import Chance
from games.errors import InputError
from games.match import opening
from games.tetris.state import HOLD
from tests.support import tbp_bot, versus
from tests.support.arena import bench, write_bot
from tests.support.tetris import RULES

LOW_BOT = Path(tbp_bot.__file__).read_text()
GREETING = """print('{"type": "info"}', flush=True); input(); print('{"type": "ready"}', flush=True)\n"""
EMPTY_WELL = RULES.parse({"rows": [], "piece": "T", "queue": "OIJLS"})


def write_tbp_bot(folder, program=LOW_BOT, game="tetris"):
    path = write_bot(folder / "low.toml", program, game, "tbp")
    path.write_text(path.read_text() + "think_seconds = 0\n")
    return path


@contextmanager
def seated(folder, program=LOW_BOT, rules=RULES, **limits):
    with closing(Snapshots()) as snapshots:
        entrant = snapshots.take(Entrant.on_disk("low", write_tbp_bot(folder, program, rules.name)))
        with closing(open_seat(rules, entrant, **limits)) as seat:
            seat.begin(0)
            yield seat


class ScriptedBot:
    """Greets, and then gives these answers."""

    def __init__(self, *lines):
        self.lines, self.told = [b'{"type": "info"}', b'{"type": "ready"}', *lines], []

    def ask(self, question, seconds, doing=""):
        if not self.lines:
            raise AgentFault("exit", "it has no more to say")
        return self.lines.pop(0)

    def tell(self, text):
        self.told.append(json.loads(text))


@contextmanager
def scripted(*lines):
    adapter = tbp.TbpAdapter(RULES, ScriptedBot(*lines), 0, 10)
    adapter.think_seconds = 0
    try:
        yield adapter
    finally:
        with suppress(AgentFault):
            adapter.end()


def suggestion(*places):
    moves = [
        {"location": {"type": piece, "orientation": "north", "x": x, "y": y}, "spin": "none"}
        for piece, x, y in places
    ]
    return json.dumps(
        {"type": "suggestion", "moves": moves, "move_info": {"nodes": 7, "extra": "x"}}
    ).encode()


def test_a_location_is_the_centre_of_true_rotation():
    for piece, orientation in product(tbp_bot.NORTH, tbp_bot.ORIENTATIONS):
        place = {"type": piece, "orientation": orientation, "x": 4, "y": 7}
        assert list(Location(**place).cells) == sorted(tbp_bot.cells_of(**place))


def test_a_bot_follows_a_game_from_one_start_and_is_started_again_when_it_is_rewound(tmp_path):
    state, actions = opening(RULES, 1), []
    with seated(tmp_path) as seat:
        while state.lines < 4:
            move = seat.move(state, explain=True)
            state = RULES.step(state, move.action, Chance(1, state.draws))
            actions.append(move.action)
        heard = seat.take_printed().tail.split()
        assert HOLD in actions
        assert heard[:3] == ["rules", "start", "suggest"]
        assert set(heard[3:]) == {"new_piece", "play", "suggest"}
        assert heard.count("suggest") == len(actions) - actions.count(HOLD)
        assert move.insight["why"].endswith("(low).")
        assert move.insight["work"]["nodes"] > 0

        assert seat.move(opening(RULES, 1)).action == actions[0]
        assert seat.take_printed().tail.split() == ["stop", "start", "suggest"]


def test_a_bot_is_started_again_once_garbage_has_risen(tmp_path):
    state = versus.battle(versus.side(incoming=[3]))
    with seated(tmp_path, rules=versus.RULES) as seat:
        while state.own.pieces < 3:
            state = versus.step(state, seat.move(state).action)._replace(turn=0)
        assert seat.take_printed().tail.split().count("start") == 2


def test_a_bot_battles_in_bench(tmp_path):
    bot = write_tbp_bot(tmp_path, game="tetris-versus")
    [agent] = bench(tmp_path / "r.json", "tetris-versus", [bot], "--opponent", "random", "--games", 2)[
        "agents"
    ]
    assert [game["outcome"] for game in agent["games"]] == ["win", "win"]


def test_the_first_legal_suggestion_is_played_and_its_hold_is_inferred():
    with scripted(suggestion(("T", 4, 5), ("Z", 4, 0), ("O", 0, 0), ("T", 4, 0))) as adapter:
        assert adapter.move(EMPTY_WELL, False, None).action == HOLD
        held = RULES.step(EMPTY_WELL, HOLD, Chance(5))
        assert adapter.move(held, False, None).action["cells"] == [[0, 0], [0, 1], [1, 0], [1, 1]]


def test_a_bot_that_takes_over_after_a_hold_is_offered_no_other_piece():
    with scripted(suggestion(("O", 0, 0))) as adapter:
        adapter.move(RULES.step(EMPTY_WELL, HOLD, Chance(5)), False, None)
        [start] = adapter.bot.told
        assert start["hold"] == start["queue"][0] == "O"


def test_a_piece_that_a_person_has_put_out_of_reach_is_no_fault():
    well = RULES.parse({"rows": ["....#....."] * 10, "piece": "O", "queue": "TIJLS"})
    fallen = well._replace(active=well.active._replace(x=0, y=2))
    with scripted(*[suggestion(("O", 8, 0))] * 2) as adapter:
        assert adapter.move(fallen, False, None).action == HOLD
        assert RULES.legal_action(fallen, adapter.move(fallen._replace(hold_used=True), False, None).action)


def test_a_bot_is_stopped_while_the_game_stands_still(monkeypatch):
    monkeypatch.setattr(tbp, "IDLE_SECONDS", 0)
    with scripted(suggestion(("T", 4, 0))) as adapter:
        adapter.move(EMPTY_WELL, False, None)
        adapter._idle.join()
        assert [message["type"] for message in adapter.bot.told] == ["start", "stop"]


@pytest.mark.parametrize(
    ("program", "kind", "words"),
    [
        (
            GREETING + f"print({suggestion(('T', 4, 5)).decode()!r}, flush=True); input()",
            "illegal",
            "no legal",
        ),
        (GREETING + "raise SystemExit('out of cheese')", "exit", "out of cheese"),
        (GREETING + "while True: input()", "timeout", "the bot's suggestion message took longer"),
        ("""print('{"type": "error", "reason": "unsupported_rules"}')""", "crash", "unsupported_rules"),
    ],
    ids=["illegal", "dies", "stalls", "refuses"],
)
def test_a_failing_bot_has_a_named_fault(tmp_path, program, kind, words):
    limit = 1 if kind == "timeout" else 10
    with (
        seated(tmp_path, program, move_seconds=limit) as seat,
        pytest.raises(AgentFault, match=words) as failed,
    ):
        seat.move(EMPTY_WELL)
    assert failed.value.fault.kind == kind


def test_research_rules_are_refused():
    with scripted() as adapter, pytest.raises(AgentFault, match="only guideline rules"):
        adapter.move(opening(RULES, 0, rules="research"), False, None)


@pytest.mark.parametrize("lines", ["protocol = 'tbp'\nthink_seconds = -1", "think_seconds = 1"])
def test_a_thinking_time_that_cannot_be_kept_is_refused(tmp_path, lines):
    (path := tmp_path / "bot.toml").write_text(f"game = 'tetris'\ncommand = ['./bot']\n{lines}")
    with pytest.raises(InputError, match="think_seconds"):
        read_bot_file(path)


def damaged(value, rng):
    if isinstance(value, dict | list) and value and rng.random() < 0.85:
        key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
        value[key] = damaged(value[key], rng)
        return value
    return rng.choice([None, True, -1, 3, 10**30, 1.5, float("nan"), "", "I", "west", "\ud800", [], [[]], {}])


def test_a_damaged_reply_gives_a_legal_move_or_a_clear_error():
    rng, outcomes = Random(0), set()
    for number in range(600):
        line = bytearray(suggestion(("T", 4, 0), ("O", 0, 0)))
        if number % 3:
            line = json.dumps(damaged(json.loads(line), rng)).encode()
        else:
            line[rng.randrange(len(line))] = rng.randrange(256)
        with scripted(bytes(line)) as adapter:
            try:
                move = adapter.move(EMPTY_WELL, True, None)
            except (InputError, AgentFault) as error:
                outcomes.add(type(error).__name__)
                continue
        assert RULES.legal_action(EMPTY_WELL, move.action)
        json.dumps(move.insight, allow_nan=False)
        outcomes.add("move")
    assert outcomes >= {"move", "InputError", "AgentFault"}
