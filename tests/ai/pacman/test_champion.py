from random import Random

import pytest

from ai.pacman.champion import Champion
from ai.pacman.kernels.escape import longest_escape
from ai.pacman.kernels.game import pack
from ai.pacman.kernels.hunt import hunt_gain
from ai.pacman.kernels.lookahead import learnt_risk
from ai.pacman.kernels.safety import new_scratch, risk_of
from ai.pacman.kernels.tables import tables_of
from ai.pacman.kernels.tour import odds_blocked, tour_length
from ai.player import Player, play_match
from games.errors import InputError
from games.grid import DIRECTIONS
from games.pacman.layouts import MAX_OPEN_CELLS
from games.pacman.state import ACTIONS
from tests.support.pacman import RULES, arcade, classroom, edited, start
from tests.support.variants import random_states

LOOP = ("%%%%%%%%%%%", "%G...P..oG%", "%.%%%%%%%.%", "%.........%", "%%%%%%%%%%%")


def thought(state, **parameters):
    return Player(RULES, Champion(**parameters), 0).move(state, explain=True)


def desk_for(state):
    scratch = new_scratch()
    pack(state, scratch.stack)
    return scratch


def exact_risk(state, action, rounds):
    def risk(after):
        if after.caught or after.cleared or rounds == 1:
            return after.caught
        return min(exact_risk(after, reply, rounds - 1) for reply in RULES.actions(after))

    return sum(odds * risk(after) for odds, after in RULES.successors(state, action))


def survives(state, rounds):
    """Whether some moves are safe from everything that the ghosts can do."""
    return not state.caught and (
        state.cleared
        or rounds == 0
        or any(
            all(survives(after, rounds - 1) for _, after in RULES.successors(state, action))
            for action in RULES.actions(state)
        )
    )


def tight_spots(policy):
    """Without capsules, after which an escape claims nothing."""
    maze = ("%%%%%%%%", "%G....G%", "%.%.%%.%", "%...P..%", "%.%%%.%%", "%%%%%%%%")
    first = classroom(*maze, ghost_policy=policy)
    for seed in range(12):
        state, rng = first, Random(seed)
        while not RULES.outcome(state) and state.moves < 6:
            yield state
            state = RULES.step(state, rng.choice(RULES.actions(state)), rng)


def test_an_escape_is_a_proof():
    lengths = set()
    for state in tight_spots("random"):
        scratch = desk_for(state)
        length, _ = longest_escape(tables_of(state), scratch.stack[0], 5, scratch.visits, scratch.steps, 1)
        assert survives(state, length)
        lengths.add(length)
    assert {1, 5} <= lengths


@pytest.mark.parametrize("policy", ["random", "directional"])
def test_unpruned_risk_is_that_of_a_plain_expectimax(policy):
    risks = []
    for state in list(tight_spots(policy))[::3]:
        scratch = desk_for(state)
        # With next to no guess at the horizon, only the deaths inside it count.
        for name, value in {
            "rounds": 3,
            "min_escape": 3,
            "radius": 99,
            "cornered": 1e-9,
            "relief": 1,
            "last_node": 10**6,
        }.items():
            scratch.limits[name] = value
        for action in RULES.actions(state):
            risks.append(exact_risk(state, action, 3))
            found = risk_of(tables_of(state), scratch, ACTIONS.index(action), 1.0)
            assert found == pytest.approx(risks[-1], abs=0.01)
    assert any(0.05 < risk < 0.95 for risk in risks)


def test_he_keeps_out_of_a_corridor_whose_far_end_a_ghost_will_reach_first():
    maze = (
        "%%%%%%%%%%%%%%%%%%%",
        "%     %%%%%%%%%%%%%",
        "% %%% %%%%%%%%%%%%%",
        "%    P............%",
        "%%%%% %%%%%%%%%%%.%",
        "%%%%% G      G  ..%",
        "%%%%%%%%%%%%%%%%%%%",
    )
    ghosts = [{"at": [5, 5], "heading": "left"}, {"at": [5, 13], "heading": "right"}]
    decision = thought(classroom(*maze, ghosts=ghosts, ghost_policy="directional"))
    risks = {candidate.action: candidate.risk for candidate in decision.insight.candidates}
    assert decision.action != "right"
    assert risks["right"] > risks[decision.action] + 0.1
    assert decision.insight.why.startswith("Flees")


def test_he_allows_for_an_eaten_ghost_coming_back_in_front_of_him():
    maze = ("%%%%%%%%%%%%%%%%%", "%G   P       G..%", "%%%%%%%%%%%%%%%%%")
    ghosts = [{"at": [1, 3], "heading": "right"}, {"at": [1, 7], "heading": "left", "scared": 39}]
    state = classroom(*maze, ghosts=ghosts)
    scratch = desk_for(state)
    length, _ = longest_escape(tables_of(state), scratch.stack[0], 9, scratch.visits, scratch.steps, 1)
    assert length < 9
    assert survives(state, length)


def test_he_takes_a_capsule_when_the_ghosts_are_near_and_then_hunts():
    state = classroom(
        *LOOP, pacman=[1, 7], ghosts=[{"at": [1, 5], "heading": "right"}, {"at": [2, 9], "heading": "up"}]
    )
    assert thought(state).action == "right"
    end = play_match(RULES, Champion(), seed=1, start=state).state
    assert end.score > 17 * 10 + 500 + 200


def test_he_leaves_the_last_pellet_while_a_capsule_is_worth_more():
    state = classroom("%%%%%%%%%%%", "%.P   o  G%", "%%%%% %%% %", "%%%%%     %", "%%%%%%%%%%%")
    assert thought(state).action == "right"
    assert thought(edited(state, ghosts=[])).action == "left"


@pytest.mark.parametrize("policy", ["random", "directional"])
def test_he_wins_the_medium_maze_and_eats_ghosts_on_the_way(policy):
    end = play_match(RULES, Champion(), seed=1, start=start(ghost_policy=policy)).state
    without_ghosts = 10 * start().pellets.bit_count() + 500 - end.moves
    assert RULES.outcome(end) == "win"
    assert end.score >= without_ghosts + 3 * 200


def test_he_clears_the_hardest_arcade_level():
    state = edited(start(rules="arcade"), level=21)
    assert RULES.outcome(play_match(RULES, Champion(), seed=1, start=state).state) == "win"


def test_he_takes_a_hopeless_risk_rather_than_dither():
    # The ghost paces the only way to the pellet, and a loop lets Pac-Man stay alive for ever.
    maze = ("%%%%%%%%%%%%%%%", "%P   %%%%%%%%%%", "% %%       .G.%", "%    %%%%%%%%%%", "%%%%%%%%%%%%%%%")
    for state in (classroom(*maze), arcade(*maze, levels=1, lives=1)):
        assert RULES.outcome(play_match(RULES, Champion(nodes=300), seed=1, start=state).state)


@pytest.mark.parametrize(
    "settings",
    [*({"layout": each, "ghost_policy": "directional"} for each in ("small", "large")), {"rules": "arcade"}],
)
def test_insight_weighs_every_move_and_agrees_with_the_choice(settings):
    for state in random_states(RULES, 3, 120, **settings)[:-1:3]:
        decision = thought(state)
        values = {candidate.action: candidate.value for candidate in decision.insight.candidates}
        assert tuple(values) == tuple(RULES.actions(state))
        assert values[decision.action] == max(values.values())
        assert decision.insight.plan[0] == decision.action


@pytest.mark.parametrize("rules", ["classroom", "arcade"])
def test_the_largest_maze_with_the_most_ghosts(rules):
    inside = ["." * 40] * (MAX_OPEN_CELLS // 40 - 2)
    rows = ["G.G.G.Po.G.G.G".ljust(40, "."), *inside, "o" * 40]
    maze = "\n".join(["%" * 42, *(f"%{row}%" for row in rows), "%" * 42])
    state = RULES.start_from_file(maze.encode(), Random(0), rules=rules, ghost_count=6)
    assert play_match(RULES, Champion(), seed=1, start=state, max_moves=15).state.score >= 400


@pytest.mark.parametrize(
    "state",
    [
        classroom("%%%%%", "%P.G%", "%%%%%", pacman=[1, 2]),
        classroom("%%%%%%", "%Po.G%", "%%%%%%", pacman=[1, 2]),
        classroom("%%%%%%%%%", "%P.%o G %", "%%%%%%%%%"),
        classroom("%%%%%%%%", "%Pooo.G%", "%%%%%%%%", idle_moves=10**12),
        arcade("%%%%%%", "%Po G%", "%%%%%%"),
        arcade("%%%%%%", "%P.oG%", "%%%%%%", fruit=9),
    ],
)
def test_odd_positions_get_a_move(state):
    assert thought(state).action in RULES.actions(state)


def scribbled_position(rng):
    """A small maze of random marks, with everyone put anywhere in it. Most are not well-formed."""
    is_arcade = rng.random() < 0.5
    marks = [*rng.choices("%%%...  o" + "-" * is_arcade, k=20), "P", *"GGG"]
    rng.shuffle(marks)
    maze = ["%" * 8, *("%" + "".join(marks[row::4]) + "%" for row in range(4)), "%" * 8]
    if is_arcade:
        maze[2] = f" {maze[2][1:-1]} "
    ghosts = [
        {
            "at": [rng.randint(1, 4), rng.randint(1, 6)],
            "heading": rng.choice([None, *DIRECTIONS]),
            "scared": rng.choice([0, 0, 1, 9, 1000]),
        }
        for _ in range(rng.randint(0, 3))
    ]
    return {
        "rules": "arcade" if is_arcade else "classroom",
        "maze": maze,
        "pacman": [rng.randint(1, 4), rng.randint(1, 6)],
        "ghosts": ghosts,
        "ghost_policy": rng.choice(["random", "directional"]),
    }


def test_any_position_that_parses_can_be_played_without_compiling():
    rng, played = Random(1), 0
    while played < 60:
        try:
            first = RULES.parse(scribbled_position(rng))
        except InputError:
            continue
        played += 1
        for state, action in play_match(
            RULES, Champion(nodes=200), seed=1, start=first, max_moves=8
        ).history():
            assert RULES.parse(RULES.position(state)) == state
            assert action is None or thought(state, nodes=200).insight.why
    kernels = (risk_of, learnt_risk, hunt_gain, tour_length, odds_blocked)
    assert [len(kernel.signatures) for kernel in kernels] == [1] * len(kernels)
