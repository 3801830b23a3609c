from itertools import pairwise
from statistics import fmean, variance

import pytest

from ai.player import Player, play_match
from ai.tetris import explain
from ai.tetris.features import dellacherie_features, greedy_features
from ai.tetris.textbook import Dellacherie, Greedy, Lookahead
from games.match import opening
from games.tetris.board import cells_of, clear_rows, mask_of
from tests.support.tetris import RULES, guideline, research, research_states, step


class Grid:
    """The features' definitions, a cell at a time."""

    def __init__(self, board):
        self.filled = set(cells_of(board))
        self.heights = [max((y + 1 for at, y in self.filled if at == x), default=0) for x in range(10)]
        self.empty = [(x, y) for x in range(10) for y in range(40) if (x, y) not in self.filled]
        self.holes = sum(y < self.heights[x] for x, y in self.empty)
        self.tunnels = [(x, y) for x, y in self.empty if self.solid(x - 1, y) and self.solid(x + 1, y)]

    def solid(self, x, y):
        return (x, y) in self.filled or not 0 <= x < 10 or y < 0

    def changes(self, cells):
        return sum(self.solid(*one) != self.solid(*other) for one, other in pairwise(cells))

    def run_down(self, x, y):
        return 0 if self.solid(x, y) else 1 + self.run_down(x, y - 1)


def test_features_follow_their_definitions():
    for state in research_states(25):
        for placement in RULES.actions(state)[::5]:
            board = state.board | mask_of(placement.cells)
            after, cleared = clear_rows(board)
            grid, ys = Grid(board), [y for _, y in placement.cells]
            expected = (
                grid.holes,
                fmean(grid.heights),
                variance(grid.heights),
                len(cleared),
                len(grid.tunnels),
            )
            assert greedy_features(board) == pytest.approx(expected)
            grid = Grid(after)
            assert dellacherie_features(state.board, placement.cells, state.height) == (
                min(ys) + (max(ys) - min(ys)) / 2,
                len(cleared) * sum(y in cleared for y in ys),
                sum(grid.changes([(x, y) for x in range(-1, 11)]) for y in range(state.height)),
                sum(grid.changes([(x, y) for y in range(-1, 40)]) for x in range(10)),
                grid.holes,
                sum(grid.run_down(*cell) for cell in grid.tunnels),
            )


@pytest.mark.parametrize("agent", [Greedy, Lookahead, Dellacherie])
def test_no_agent_ends_a_game_that_it_could_keep_going(agent):
    close_calls = 0
    for state in research_states(40, seed=1):
        endings = {action: RULES.outcome(step(state, action)) for action in RULES.actions(state)}
        if len(set(endings.values())) == 2:
            close_calls += 1
            assert endings[Player(RULES, agent(), 0).move(state).action] is None
    assert close_calls > 3


def test_greedy_plays_by_its_weights():
    state = research(["######.###", "######.##.", "######.##."], "I")
    assert Player(RULES, Greedy(), 0).move(state).action.cells[0] == (6, 0)
    blind = Greedy(holes=0, height=0, variance=0, full_rows=0, tunnels=0)
    assert Player(RULES, blind, 0).move(state).action == RULES.actions(state)[0]


def test_lookahead_plans_for_the_preview_and_averages_without_one():
    rows = ["######...."] * 2
    planned = Player(RULES, Lookahead(), 0).move(research(rows, "O", queue="O"), explain=True).insight
    state = research(rows, "O", queue="O")
    for action in planned.plan:
        state = step(state, action)
    assert state.lines == 2
    blind = Player(RULES, Lookahead(), 0).move(research(rows, "O"), explain=True).insight
    assert len(blind.plan) == 1
    assert blind.work["nodes"] == 9 + Lookahead.width * 162


@pytest.mark.parametrize("agent", [Greedy, Lookahead, Dellacherie])
def test_each_agent_clears_lines_under_guideline_rules(agent):
    assert RULES.outcome(play_match(RULES, agent(), seed=1, start=opening(RULES, 1, goal=20)).state) == "win"


def test_feature_bars_add_up_to_the_lead():
    insight = Player(RULES, Dellacherie(), 0).move(guideline(["##.####..#"], "S"), explain=True).insight
    lead = insight.candidates[0].value - insight.candidates[1].value
    assert sum(insight.features.values()) == pytest.approx(lead)
    assert lead > 0


def test_a_plan_is_drawn_where_its_rows_stand_before_they_clear():
    flat = tuple((x, 0) for x in range(6, 10))
    shapes = explain.numbered_plan(research(["######...."] * 3).board, [flat] * 3)
    labels, paths = ([shape for shape in shapes if shape["kind"] == kind] for kind in ("label", "path"))
    assert [{y for _, y in path["points"]} for path in paths] == [{0.5, 1.5}, {1.5, 2.5}]
    assert [(label["text"], label["at"][1]) for label in labels] == [("1", 0), ("2", 1), ("3", 2)]
