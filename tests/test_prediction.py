"""The page's few rules in JavaScript, held to what the engine does with the same seeded inputs."""

import json
import subprocess
from collections import Counter
from random import Random

import msgspec
import pytest

from games.engine.events import Act, Configure, Key
from games.engine.live_game import Seat
from games.engine.page_clock import PageClock, timed_step
from games.match import opening
from games.registry import find_game
from server.live.frames import SceneBuilder, describe_timing
from tests.support import pacman, tetris, versus
from tests.support.command import ROOT
from tests.support.engine import ADA, Rig

INPUTS_AHEAD = 4
OTHER_HANDLING = {"shift_delay": 40, "shift_repeat": 0, "soft_drop": 100}
INSTANT_HANDLING = {"shift_repeat": 10, "instant_soft_drop": True}


def frame_of(live, clock):
    scene = SceneBuilder()
    fields = scene.fields(live, clock.tick) | describe_timing(live, clock) | {"position": scene.position}
    return json.loads(msgspec.json.encode(fields))


def trace(game, start, seed, count, handling=None):
    """Returns random inputs, and the frames before the first and after each."""
    rig, rng, clock, at, held = (
        Rig(game, *[Seat(ADA)] * len(find_game(game).rules.seats), start=start),
        Random(seed),
        PageClock(0),
        0,
        set(),
    )
    rig.send(Configure(ADA, handling or {}))
    live, inputs, frames = rig.live, [], [frame_of(rig.live, clock)]
    while len(inputs) < count and not frames[-1]["outcome"]:
        at += rng.choice([0, 10, 35, 90, 160, 280]) + rng.randrange(3)
        if not live.driver.keys:
            sent = {"action": rng.choice(frames[-1]["actions"])}
            event = Act(ADA, **sent)
        else:
            key = rng.choice(sorted(held) if held and rng.random() < 0.4 else live.driver.keys)
            held ^= {key}
            sent = {"key": key, "down": key in held}
            event = Key(ADA, **sent)
        live, clock, _ = timed_step(live, clock, event, at, at)
        inputs.append(sent | {"at": at})
        frames.append(frame_of(live, clock))
    return inputs, frames


def forecasts(folder, traces):
    """Yields the page's prediction some inputs on from each frame, and the true frames from that one on."""
    cases, truths = [], []
    for inputs, frames in traces:
        for first in range(len(inputs)):
            for last in {first + 1, min(first + INPUTS_AHEAD, len(inputs))}:
                cases.append(
                    {"frame": frames[first], "inputs": inputs[first:last], "until": inputs[last - 1]["at"]}
                )
                truths.append(frames[first : last + 1])
    given = json.dumps({"folder": folder, "cases": cases})
    script = ROOT / "tests" / "support" / "play_ahead.js"
    ran = subprocess.run(["node", script], input=given, capture_output=True, text=True, timeout=120)
    assert ran.returncode == 0, ran.stderr
    for predicted, frames in zip(json.loads(ran.stdout), truths, strict=True):
        assert (predicted["outcome"], predicted["score"]) == (None, frames[0]["score"])
        assert predicted["position"].get("score") == frames[0]["position"].get("score")
        yield predicted, frames


def fields(values, *names):
    return {name: values.get(name) for name in names}


def assert_same_move(predicted, frames, *effects):
    truth = frames[-1]
    assert predicted["index"] == truth["index"]
    if truth["index"] > frames[0]["index"]:
        assert fields(predicted["effects"], *effects) == fields(truth["effects"], *effects)


def tetris_traces():
    rules, rng = find_game("tetris").rules, Random(0)
    for seed in range(20):
        gaps = [3] * 4
        rows = (
            ["J" * gap + "." * 4 + "L" * (6 - gap) for gap in gaps] if seed % 2 else tetris.cave_rows(rng, 8)
        )
        settings = (
            {"rules": "research", "previews": seed % 2} if seed % 9 == 0 else {"previews": 1 + seed % 5}
        )
        position = rules.position(opening(rules, seed, **settings)) | {"rows": list(rows)}
        position |= {
            "lines": 149 if seed % 4 == 1 else rng.choice([0, 9, 59, 129, 179]),
            "goal": 150 * (seed % 4 == 1),
        }
        if seed in (5, 10):
            position |= {"mode": "sprint", "goal": 200}
        if seed % 2:  # It clears a row if it is dropped as it comes.
            position |= {"piece": "I", "active": None}
        yield trace(
            "tetris", rules.parse(position), seed, 60, [OTHER_HANDLING, INSTANT_HANDLING, None][seed % 3]
        )


def test_tetris_in_javascript():
    seen = Counter()
    for predicted, frames in forecasts("tetris", tetris_traces()):
        known, truth = frames[0], frames[-1]
        if predicted["stopped"]:
            dealt = truth["position"]["draws"] - known["position"]["draws"]
            assert truth["outcome"] or dealt > known["position"]["previews"]
            seen["ending" if truth["outcome"] else "unseen piece"] += 1
            continue
        assert_same_move(predicted, frames, "held", "piece", "cleared", "perfect")
        shown = ("rows", "piece", "hold", "lines", "active")
        assert fields(predicted["position"], *shown) == fields(truth["position"], *shown)
        assert truth["position"]["queue"].startswith(predicted["position"]["queue"])
        assert predicted["view"] == truth["view"]
        assert fields(predicted["driver"], "shifts", "soft", "guard") == fields(
            truth["driver"], "shifts", "soft", "guard"
        )
        ours, theirs = (each["driver"]["falling"] or {} for each in (predicted, truth))
        timers = ("lowest", "rests", "has_landed", "resets", "lock_in", "sunk")
        assert fields(ours, *timers) == pytest.approx(fields(theirs, *timers))
        seen["clear"] += truth["position"]["lines"] > known["position"]["lines"]
        seen["kick"] += bool(theirs.get("kick"))
        seen["reset"] += bool(theirs.get("resets"))
    assert all(seen[each] >= 5 for each in ("ending", "unseen piece", "clear", "kick", "reset")), seen


def test_a_battle_in_javascript():
    def own(frame):
        return frame | frame["timings"][0] | {"seat": 0, "view": frame["seats"][0]["view"]}

    traces, seen = [], Counter()
    for seed in range(8):
        first = versus.side(["JJJ....LLL"] * (seed % 2), incoming=[2, 1][: seed % 3])
        inputs, frames = trace("tetris-versus", versus.battle(first, turn=seed % 2), seed, 30)
        traces.append((inputs, [own(frame) for frame in frames]))
    for predicted, frames in forecasts("tetris-versus", traces):
        if predicted["stopped"]:
            continue
        assert_same_move(predicted, frames, "seat", "held", "cleared")
        ours, truth = (each["position"]["sides"][0]["well"] for each in (predicted, frames[-1]))
        assert fields(ours, "piece", "hold", "moves", "active") == fields(
            truth, "piece", "hold", "moves", "active"
        )
        assert ours["rows"] == [
            row.replace(".", "#") if mine == "#" * 10 else row
            for mine, row in zip(ours["rows"], truth["rows"], strict=True)
        ]
        assert predicted["view"]["pose"] == frames[-1]["view"]["pose"]
        seen["risen" if "#" * 10 in ours["rows"] else "exact"] += 1
    assert min(seen["risen"], seen["exact"]) >= 5, seen


def test_snake_in_javascript():
    rules, seen = find_game("snake").rules, Counter()
    starts = [opening(rules, seed, width=8, height=7, start_length=1 + seed % 6) for seed in range(80)]
    for predicted, frames in forecasts(
        "snake", [trace("snake", start, seed, 30) for seed, start in enumerate(starts)]
    ):
        truth, meals = frames[-1], frames[-1]["score"] - frames[0]["score"]
        if meals > 1:  # The second apple was the server's to deal.
            continue
        assert predicted["stopped"] == bool(truth["outcome"])
        assert predicted["position"]["body"] == truth["position"]["body"]
        assert predicted["position"]["apple"] == (None if meals else truth["position"]["apple"])
        if not truth["outcome"]:
            assert_same_move(predicted, frames, "ate")
            assert (predicted["driver"], predicted["view"]) == (truth["driver"], truth["view"])
        seen[truth["outcome"] or meals] += 1
    assert min(seen["loss"], seen[0], seen[1]) >= 20, seen


def test_pacman_in_javascript():
    arcade, seen = pacman.start(rules="arcade"), Counter()
    starts = [
        *(pacman.edited(arcade, level=level) for level in (1, 2, 4, 5)),
        pacman.edited(arcade, moves=9),
        pacman.start(),
        pacman.start(layout="small"),
        *[pacman.arcade("%%%.%%%", "o. P ..", "%%%.%%%", "%%%o%%%")] * 3,
    ]
    for predicted, frames in forecasts(
        "pacman", [trace("pacman", start, seed, 90) for seed, start in enumerate(starts)]
    ):
        known, truth = frames[0], frames[-1]
        if predicted["stopped"] or any(each["position"]["caught"] or each["outcome"] for each in frames):
            seen["the server's"] += 1
            continue
        assert_same_move(predicted, frames, "ate")
        own = ("pacman", "heading", "maze", "moves")
        assert fields(predicted["position"], *own) == fields(truth["position"], *own)
        assert predicted["position"]["ghosts"] == known["position"]["ghosts"]
        assert predicted["driver"] == truth["driver"]
        assert fields(predicted["view"], "ready", "stride", "turn") == fields(
            truth["view"], "ready", "stride", "turn"
        )
        seen["predicted"] += 1
        seen[truth.get("effects", {}).get("ate")] += 1
    assert seen["predicted"] > 3 * seen["the server's"] > 0, seen
    assert min(seen["pellet"], seen["capsule"]) > 0, seen


def test_a_slide_in_javascript():
    rules = find_game("2048").rules
    largest = rules.parse({"board": [[131072, 131072, 2, 2], [4, 4, 4, 4], [2, 0, 2, 2], [0] * 4]})
    traces = [trace("2048", start, seed, 120) for seed, start in enumerate([None, largest, largest])]
    slides = 0
    for predicted, frames in forecasts("twenty48", traces):
        truth = next((each for each in frames if each["index"] > frames[0]["index"]), None)
        if truth is None:
            assert (predicted["index"], predicted["position"]) == (frames[0]["index"], frames[0]["position"])
            continue
        assert_same_move(predicted, [frames[0], truth], "slides", "merges")
        board, (row, column) = predicted["position"]["board"], truth["effects"]["spawn"]
        assert board[row][column] == 0
        board[row][column] = truth["position"]["board"][row][column]
        assert board == truth["position"]["board"]
        slides += 1
    assert slides > 100


@pytest.mark.parametrize(
    ("game", "settings"), [("tictactoe", [{}, {"first": "O"}]), ("ultimate", [{}, {"rules": "stay"}])]
)
def test_a_mark_in_javascript(game, settings):
    starts = [opening(find_game(game).rules, 0, **each) for each in settings]
    marks = list(forecasts(game, [trace(game, start, seed, 81) for seed, start in enumerate(starts)]))
    assert len(marks) > 10
    for predicted, frames in marks:
        assert predicted["index"] == frames[1]["index"]
        shown = ("cells", "player") if frames[1]["outcome"] else ("cells", "player", "board")
        assert fields(predicted["position"], *shown) == fields(frames[1]["position"], *shown)
