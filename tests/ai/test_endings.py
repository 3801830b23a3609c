"""Every search prefers a sooner win and a later loss."""

from random import Random

import pytest

from ai.player import Player
from ai.spec import choose
from games.tetris.pieces import PIECES
from tests.support import pacman, snake, tetris, twenty48
from tests.support.noughts import CLASSIC, RULE_SETS, ULTIMATE, classic_states, endgames, player, sign, worth


def move(rules, spec, state):
    return Player(rules, choose(rules.name, spec).create(), 0).move(state, explain=True).action


def decided(rules, states):
    """The won or lost positions in which it matters how soon, each with every move's exact worth."""
    for state in states:
        exact = {action: worth(rules, state, action) for action in rules.actions(state)}
        result = sign(max(exact.values(), default=0))
        if result and len({value for value in exact.values() if sign(value) == result}) > 1:
            yield state, exact


@pytest.mark.parametrize("spec", ["minimax", "expectimax", "champion"])
def test_2048_does_not_die_at_once_when_it_could_live(spec):
    state = twenty48.state_of("2 64 128 256", "32 16 32 8", "2 4 16 16", "128 256 2 16")
    assert move(twenty48.RULES, spec, state) == "left"


@pytest.mark.parametrize("spec", ["minimax", "expectimax"])
def test_no_2048_board_is_rated_below_a_lost_one(spec):
    state = twenty48.state_of("2 16384 32768 65536", "32 16 32 8", "2 4 16 16", "32768 65536 2 16")
    assert move(twenty48.RULES, f"{spec}:order=100,bottom=0,depth=1", state) != "down"


@pytest.mark.parametrize("spec", ["minimax", "alphabeta", "mcts"])
def test_tic_tac_toe(spec):
    cases = list(decided(CLASSIC, classic_states()[::30]))
    assert {sign(max(exact.values())) for _, exact in cases} == {-1, 1}
    for state, exact in cases:
        assert exact[move(CLASSIC, spec, state)] == max(exact.values())


@pytest.mark.parametrize("rules", RULE_SETS)
@pytest.mark.parametrize("spec", ["champion", "alphabeta:depth=9", "mcts", "fast-mcts:playouts=2000"])
def test_ultimate(rules, spec):
    for state, exact in decided(ULTIMATE, endgames(rules, 60)):
        chosen, best = exact[player(ULTIMATE, spec).move(state).action], max(exact.values())
        if "mcts" in spec:  # Sampling is sure only of a win, or a loss, that comes at once.
            assert chosen == best if best == 99 else chosen != -98
        else:
            assert chosen == best


@pytest.mark.parametrize("spec", ["minimax", "alphabeta", "expectimax", "mcts", "reflex-mcts", "champion"])
def test_pacman_takes_the_last_pellet_at_once(spec):
    state = pacman.classroom("%%%%%%%%", "%   P.G%", "%%%%%%%%")
    assert move(pacman.RULES, spec, state) == "right"


def tetris_close_calls(count):
    rng = Random(0)
    for _ in range(count):
        state = tetris.guideline(
            tetris.cave_rows(rng, rng.choice([19, 20, 20, 21])),
            rng.choice(PIECES),
            queue="".join(rng.sample(PIECES, rng.choice([1, 5]))),
            hold=rng.choice([None, *PIECES]),
            hold_used=rng.random() < 0.3,
        )
        placements = [action for action in tetris.RULES.actions(state) if action != "hold"]
        if len({tetris.RULES.outcome(tetris.step(state, action)) for action in placements}) == 2:
            yield state


@pytest.mark.parametrize("spec", ["greedy", "lookahead", "dellacherie"])
def test_tetris_does_not_top_out_while_a_placement_lives(spec):
    for state in tetris_close_calls(40):
        assert not tetris.RULES.outcome(tetris.step(state, move(tetris.RULES, spec, state)))


def test_the_tetris_champion_does_not_top_out_now_for_fear_of_later():
    rows = """#...###### .#.#####.# ###...##.# .#..#####. ####.##### ###.###### ####...###
        ####..#### ####..##.# #####.#### #.##...### .###..#### #.#.#.#### ..##.##.##
        ##..###### ###...#### .##..####. .##..###.#
        ##...##.#. ##...#####""".split()  # noqa: SIM905
    state = tetris.guideline(rows, "O", queue="Z", hold="J", hold_used=True)
    decision = Player(tetris.RULES, choose("tetris", "champion").create(), 0).move(state, explain=True)
    assert not tetris.RULES.outcome(tetris.step(state, decision.action))
    assert max(decision.insight.candidates, key=lambda each: each.value).action == decision.action


@pytest.mark.parametrize("spec", ["greedy:full_rows=0", "lookahead:full_rows=0", "dellacherie"])
def test_tetris_takes_the_last_line_of_its_goal(spec):
    state = tetris.guideline(["#########.", "########.#", "#########."], "J", goal=1)
    assert tetris.RULES.outcome(tetris.step(state, move(tetris.RULES, spec, state))) == "win"


@pytest.mark.parametrize("spec", ["champion", "hamiltonian"])
def test_a_trapped_snake_takes_the_longer_dead_end(spec):
    state = snake.drawn("..a.ef.", "nmbcdg.", "olkjih.", "pqrstu*")
    assert move(snake.RULES, spec, state) == "left"
