"""Tetris positions for tests."""

from random import Random

from games.chance import Chance
from games.tetris import GAME
from games.tetris.motion import Motion
from games.tetris.pieces import PIECES, Pose

RULES = GAME.rules
PERFT = {
    "IIIIII": [17, 289, 5_069, 92_025, 1_725_571],
    "IOLJSZT": [17, 153, 5_266, 188_374, 3_497_187],
    "TIOLJ": [34, 600, 5_578, 201_082, 7_451_934],
}
"""Leaves at each depth, by which the kick tables are checked."""

DOUBLE_SLOT = ["####......", "###...####", "####.#####"]
DOUBLE_CELLS = [[3, 1], [4, 0], [4, 1], [5, 1]]


def guideline(rows=(), piece="T", **fields):
    return RULES.parse({"rules": "guideline", "rows": list(rows), "piece": piece, "queue": "OIJLS", **fields})


def research(rows=(), piece="T", **fields):
    return RULES.parse({"rules": "research", "height": 10, "rows": list(rows), "piece": piece, **fields})


def step(state, action):
    return RULES.step(state, action, Chance(0, state.draws))


def flat(x, y):
    return {"cells": [[x + across, y] for across in range(4)]}


def upright(x, y):
    return {"cells": [[x, y + up] for up in range(4)]}


def cave_rows(rng, height):
    """Rows from sparse to nearly full, so that pieces have tunnels to crawl and slots to turn in."""
    density = rng.choice([0.2, 0.4, 0.6, 0.85])
    rows = [["#" if rng.random() < density else "." for _ in range(10)] for _ in range(height)]
    gap = rng.randrange(10)
    for row in rows:
        gap = min(9, max(0, gap + rng.choice([-1, 0, 0, 1])))
        for x in range(gap, min(10, gap + rng.choice([1, 1, 2, 3]))):
            row[x] = "."
    return ["".join(row) for row in rows]


def cave_states(count, seed=0):
    """Running guideline games on awkward stacks. In some, the piece is already deep in the stack."""
    rng = Random(seed)
    while count:
        rows = cave_rows(rng, rng.choice([0, 2, 4, 6, 10, 14, 18, 21]))
        chain = {"back_to_back": rng.random() < 0.5, "combo": rng.randrange(3)}
        state = guideline(rows, rng.choice(PIECES + "TTTT"), hold=rng.choice([None, *PIECES]), **chain)
        pose = Pose(
            rng.randint(-2, 8), rng.choice([rng.randint(-2, 20), rng.randint(-2, 38)]), rng.randrange(4)
        )
        if rng.random() < 0.6 and Motion(state.board, state.piece).fits(pose):
            state = state._replace(active=pose)
        if not RULES.outcome(state):
            count -= 1
            yield state


def research_states(count, seed=0):
    rng = Random(seed)
    for _ in range(count):
        height = rng.choice([4, 10, 20, 30])
        queue = rng.choice(["", *PIECES])
        yield research(cave_rows(rng, rng.randint(0, height)), rng.choice(PIECES), height=height, queue=queue)
