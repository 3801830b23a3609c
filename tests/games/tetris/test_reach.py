"""The move generator against published counts, and against a search that takes one pose at a time."""

from collections import deque

import pytest

from benchmarks.tetris_perft import plain_perft
from games.tetris.board import cells_of
from games.tetris.falling import Falling
from games.tetris.pieces import TURNS, cells_at, kicks
from games.tetris.placements import routes
from games.tetris.reach import Reach
from games.tetris.state import HOLD
from tests.support.tetris import PERFT, RULES, cave_states


@pytest.mark.parametrize("queue", PERFT)
def test_perft(queue):
    assert [plain_perft(queue[:depth]) for depth in (1, 2, 3)] == PERFT[queue][:3]


def fewest_keys(state):
    """The keys needed for each (cells, spin), by the letter of the rules."""
    filled = set(cells_of(state.board))

    def blocked(x, y):
        return (x, y) in filled or not (0 <= x < 10 and 0 <= y < 40)

    def fits(pose):
        return not any(blocked(*cell) for cell in cells_at(state.piece, pose))

    def spin(x, y, rotation, kick):
        if state.piece != "T" or kick is None:
            return None
        corners = {(a, b): blocked(x + 1 + a, y + 1 + b) for a in (-1, 1) for b in (-1, 1)}
        right, up = [(0, 1), (1, 0), (0, -1), (-1, 0)][rotation]
        in_front = all(taken for (a, b), taken in corners.items() if a * right + b * up > 0)
        return None if sum(corners.values()) < 3 else "full" if in_front or kick == 4 else "mini"

    distances, queue, found = {(*state.active, None): 0}, deque([(*state.active, None)]), {}
    while queue:
        x, y, rotation, _ = here = queue.popleft()
        floor = y
        while fits((x, floor - 1, rotation)):
            floor -= 1
        ending = cells_at(state.piece, (x, floor, rotation)), spin(*here) if floor == y else None
        found.setdefault(ending, distances[here])
        onward = [(x + a, y + b, rotation, None) for a, b in ((-1, 0), (1, 0), (0, -1))]
        for turn in TURNS.values():
            shifts = enumerate(kicks(state.piece, rotation, turn))
            tries = [(x + a, y + b, (rotation + turn) % 4, index) for index, (a, b) in shifts]
            onward += [pose for pose in tries if fits(pose[:3])][:1]
        for pose in onward:
            if pose not in distances and fits(pose[:3]):
                distances[pose] = distances[here] + 1
                queue.append(pose)
    return found


def test_routes_are_complete_and_shortest():
    spins = set()
    for state in cave_states(50):
        assert {ending: len(route.keys) for ending, route in routes(state).items()} == fewest_keys(state)
        spins |= {spin for _, spin in routes(state)}
    assert spins == {None, "mini", "full"}


def test_each_route_plays_out_to_its_placement():
    for state in cave_states(100, seed=1):
        for placement in set(RULES.actions(state)) - {HOLD}:
            piece = Falling.spawned(state)
            for key in routes(state)[placement[:2]].keys:
                piece = piece.pressed(state, key)
            assert piece.placement(state) == placement == RULES.legal_action(state, placement)


def test_the_quick_check_allows_just_what_is_listed():
    for state in cave_states(25, seed=2):
        reach = Reach(state.board, state.piece, state.active)
        poses = [(x, y, rotation) for x in range(-2, 9) for y in range(-2, 22) for rotation in range(4)]
        for cells in {cells_at(state.piece, pose) for pose in poses if reach.fits(pose)}:
            for spin in (None, "mini", "full"):
                if (cells, spin) not in routes(state):
                    assert not any(reach.allows(cells, spin, 0, hard_rows) for hard_rows in (0, 1, 9))
