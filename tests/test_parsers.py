"""What people, bots and pages write is read or refused by name, however it is damaged.

Pasted positions, replays, weights and results are fuzzed beside their other tests.
"""

import json
from contextlib import closing, suppress
from unittest.mock import Mock, patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ai.grading.rubric import read_rubric
from ai.runtime import outside
from ai.runtime.entrant import Entrant, read_bot_file
from ai.runtime.faults import AgentFault
from ai.runtime.snapshot import Snapshots
from ai.spec import choose
from games.engine.events import Attend, Clock, Event, Key, Pause
from games.engine.page_clock import WINDOW_TICKS, PageClock, timed_step
from games.errors import InputError
from games.match import opening
from games.registry import all_games, rules
from games.replay import read_replay, write_replay
from games.rules import MAX_COUNT
from tests.support.arena import write_bot
from tests.support.damage import damaged_bytes, damaged_document, damaged_text
from tests.support.engine import ADA, Rig
from tests.support.examples import examples
from tests.support.tbp_bot import drops

SCRAPS = [
    *["", "\n", "\0", "=", ",", ":", "é", "-1", "0", "nan", "1e999", "true"],
    *["2030-01-01", "[]", "{}", "[[1]]"],
    *['""', '"\\u0000"', '"."', '"a:b"', f'"{"x" * 300}"', "9" * 400, "9" * 5000, "[" * 2000],
]
RUBRIC = """game = "pacman"
move_timeout = 1
[[task]]
name = "Maze"
settings = { rules = "classroom", layout = "small", ghost_count = 1 }
parameters = { depth = 3 }
games = 10
marks = [{ mean_score = 500, points = 1 }, { win_rate = 0.9, points = 2 }]
"""
DUEL = 'game = "tictactoe"\ntask = [{name = "A", opponent = "hard", marks = [{win_rate = 1, points = 1}]}]'
BOT_FILE = 'game = "tetris"\ncommand = ["./bot", "--fast"]\nprotocol = "tbp"\nthink_seconds = 0.5\n'
MAZES = {
    "classroom": "%%%%%%%\n%P.o.G%\n%.%%%.%\n%..2..%\n%%%%%%%\n",
    "arcade": "%%%%%%%\n%P.o..%\n .%-%. \n%.%G%.%\n%%%%%%%\n",
}

INSIGHT = {
    "candidates": [{"action": "up", "value": 1.5, "visits": 3, "risk": 0.5}],
    "unit": "points",
    "plan": ["up", "left"],
    "why": "So.",
    "shapes": [{"kind": "heat", "cells": [[0, 1, 0.5]]}, {"kind": "label", "at": [1, 1], "text": "A"}],
    "tree": {"label": "root", "children": [{"action": "up", "value": 1, "pruned": True}]},
    "features": {"empty": 2},
    "network": [[0.5]],
    "work": {"depth": 2},
}
TETRIS_START = opening(rules("tetris"), 1)
SUGGESTION = {
    "type": "suggestion",
    "moves": [{"location": next(drops([], TETRIS_START.piece))[1], "spin": "none"}],
    "move_info": {"nodes": 9, "depth": 2, "extra": "low"},
}
CONVERSATIONS = {
    "json": ("2048", [], {"action": "left", "insight": INSIGHT}),
    "tbp": ("tetris", [b'{"type": "info"}', b'{"type": "ready"}'], SUGGESTION),
    "codingame": ("ultimate", [], "4 4 the centre"),
}
"""For each protocol: a game, the bot's greetings, and its reply."""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("parsers")


def damaged_file(text):
    return damaged_text(text, SCRAPS).map(str.encode) | damaged_bytes(text.encode())


@pytest.mark.parametrize(
    ("read", "text"),
    [(read_rubric, RUBRIC), (read_rubric, DUEL), (read_bot_file, BOT_FILE)],
    ids=["rubric", "duel", "bot"],
)
@examples(200)
@given(data=st.data())
def test_a_damaged_toml_file_is_read_or_refused_by_name(folder, read, text, data):
    (path := folder / "given.toml").write_bytes(data.draw(damaged_file(text)))
    try:
        assert read(path)
    except InputError as error:
        assert path.name in str(error)


@pytest.mark.parametrize("rule_set", ["classroom", "arcade"])
@examples(20)
@given(rng=st.randoms(use_true_random=True))
def test_a_damaged_maze_is_refused_or_playable(rule_set, rng):
    pacman = rules("pacman")
    for _ in range(20):
        marks = list(MAZES[rule_set])
        for _ in range(rng.randint(1, 3)):
            marks[rng.randrange(len(marks))] = rng.choice([*"%%% .oPG14-\n\r\t\0é", "", "%%", "%" * 70])
        try:
            state = pacman.start_from_file("".join(marks).encode(), rng, rules=rule_set)
        except InputError as error:
            assert "maze" in str(error)
            continue
        for _ in range(10):
            if actions := pacman.actions(state):
                state = pacman.step(state, rng.choice(actions), rng)
        assert pacman.parse(pacman.position(state)) == state


@given(damaged_text("q-learning:sensors=basic,discount=0.9,weights=mine", SCRAPS))
def test_a_damaged_spec_is_chosen_or_refused(spec):
    with suppress(InputError):
        assert choose("snake", spec, allow_files=True).create().game == "snake"


@pytest.mark.parametrize("protocol", CONVERSATIONS)
@pytest.mark.hypothesis
def test_a_bots_damaged_reply_is_a_legal_move_or_its_own_fault(folder, protocol):
    game, greetings, good = CONVERSATIONS[protocol]
    state, text = opening(rules(game), 1), good if isinstance(good, str) else json.dumps(good)
    path = write_bot(folder / protocol / "bot.toml", "", game, protocol)
    path.write_text(path.read_text() + "think_seconds = 0" * (protocol == "tbp"))
    snapshots = Snapshots(within=folder)
    seat = outside.OutsideSeat(rules(game), snapshots.take(Entrant.on_disk("bot", path)))

    def play(reply):
        gone = AgentFault("exit", "it has no more to say")
        bot = Mock(**{"ask.side_effect": [*greetings, reply, gone, gone]})
        with patch.object(outside, "ProcessBot", return_value=bot), closing(seat):
            seat.begin(0)
            move = seat.move(state, explain=True)
        assert move.action in rules(game).actions(state)
        json.dumps(move.insight, allow_nan=False, ensure_ascii=False).encode()

    @examples(200)
    @given(damaged_file(text) | damaged_document(good).map(lambda reply: json.dumps(reply).encode()))
    def play_damaged(reply):
        with suppress(AgentFault):
            play(reply)

    play(text.encode())
    play_damaged()


@pytest.mark.parametrize("game", [game for game in all_games() if game.driver.realtime], ids=lambda g: g.name)
@examples(15)
@given(rng=st.randoms(use_true_random=True))
def test_no_stamps_turn_the_clock_back_or_run_it_ahead(game, rng):
    live, clock, now = Rig(game.name).live, PageClock(0), 0
    for _ in range(60):
        now += rng.choice([0, 1, 16, 16, 100, 100, 400, 3000])
        stamp = rng.choice([now, now, max(0, now + rng.randint(-700, 700)), now // 2, None, 0, MAX_COUNT])
        key = Key(ADA, rng.choice(game.driver.keys), rng.random() < 0.7)
        unstamped = rng.choice([Event(), Event(), Attend(rng.random() < 0.7), Pause(ADA, rng.random() < 0.3)])
        event, stamp = rng.choice([(key, stamp), (key, stamp), (Clock(ADA), stamp), (unstamped, None)])
        before = clock.tick
        with suppress(InputError):
            live, clock, _ = timed_step(live, clock, event, now, stamp)
        assert before <= clock.tick <= now + WINDOW_TICKS
    assert read_replay(write_replay(live.match)).actions == live.match.actions
