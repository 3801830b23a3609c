import pytest

from ai.player import play_match
from ai.spec import choose
from ai.ultimate.words import effect_of
from games.match import opening
from tests.support.noughts import RULE_SETS, ULTIMATE, endgames, player, sign, ultimate, values_in, worth
from tests.support.variants import random_states

every_rule_set = pytest.mark.parametrize("rules", RULE_SETS)
START = opening(ULTIMATE, 0)


def exact_values(state):
    return {action: worth(ULTIMATE, state, action) for action in ULTIMATE.actions(state)}


def score(spec, opponent, rules, games):
    """The first agent's share of the points, as X and as O in turn."""
    points = 0
    for seed in range(games):
        seat = seed % 2
        agents = [choose("ultimate", each).create() for each in (spec, opponent)]
        start = opening(ULTIMATE, seed, rules=rules)
        match = play_match(ULTIMATE, agents[seat], agents[1 - seat], seed=seed, start=start)
        points += {"XO"[seat]: 1, None: 0.5}.get(ULTIMATE.winner(match.state), 0)
    return points / games


@every_rule_set
def test_the_champion_knows_the_result_of_every_move_in_an_endgame(rules):
    champion = player(ULTIMATE, "champion")
    for state in endgames(rules):
        decision, exact = champion.move(state, explain=True), exact_values(state)
        assert exact[decision.action] == max(exact.values())
        assert {action: sign(value) for action, value in values_in(decision).items()} == {
            action: sign(value) for action, value in exact.items()
        }
        assert decision.insight.why.startswith(
            ("Every move loses", "No move wins", "Wins")[sign(max(exact.values())) + 1]
        )


@every_rule_set
@pytest.mark.parametrize(
    "spec", ["champion:nodes=100", "champion:nodes=150", "champion:nodes=300", "fast-mcts:playouts=150"]
)
def test_a_search_that_is_cut_short_claims_only_true_proofs(rules, spec):
    claims = 0
    for state in endgames(rules):
        insight, exact = player(ULTIMATE, spec).move(state, explain=True).insight, exact_values(state)
        if insight.why.startswith(("Wins", "Every move loses")):
            claims += 1
            assert (
                sign(exact[insight.plan[0]])
                == sign(max(exact.values()))
                == (1 if "Wins" in insight.why else -1)
            )
    assert claims > 5


@every_rule_set
def test_fast_mcts_plays_endgames_perfectly(rules):
    for state in endgames(rules):
        action, exact = player(ULTIMATE, "fast-mcts:playouts=20000").move(state).action, exact_values(state)
        assert sign(exact[action]) == sign(max(exact.values()))


@pytest.mark.parametrize("spec", ["champion:nodes=100", "fast-mcts", "hard", "minimax", "alphabeta", "mcts"])
@pytest.mark.parametrize("mark", "XO")
def test_a_win_in_one_is_taken(spec, mark):
    state = ultimate(2 * mark + "_______", {2: f"{mark}___{mark}____"}, board=2, player=mark)
    assert player(ULTIMATE, spec).move(state).action == 26


@every_rule_set
@pytest.mark.parametrize(
    "spec", ["champion:nodes=100", "champion:nodes=5000", "fast-mcts:playouts=1", "fast-mcts:playouts=500"]
)
def test_through_a_game_watching_changes_nothing_and_plans_are_legal(rules, spec):
    watched, silent = player(ULTIMATE, spec), player(ULTIMATE, spec)
    state = opening(ULTIMATE, 0, rules=rules)
    for ply in range(81):
        if not (actions := ULTIMATE.actions(state)):
            break
        action = actions[ply % len(actions)]
        if state.player == "X":
            decision = watched.move(state, explain=True)
            action, ahead = decision.action, state
            assert action == silent.move(state).action == decision.insight.plan[0]
            for planned in decision.insight.plan:
                ahead = ULTIMATE.step(ahead, planned, None)
        state = ULTIMATE.play(state, action)


def test_watching_medium_changes_nothing_though_it_then_searches_on_every_move():
    def game(seed, explain):
        medium, state = player(ULTIMATE, "medium", seed), random_states(ULTIMATE, seed)[12]
        medium.agent.adviser.nodes = 2000
        while ULTIMATE.actions(state):
            state = ULTIMATE.play(state, medium.move(state, explain=explain).action)
            if replies := ULTIMATE.actions(state):
                state = ULTIMATE.play(state, replies[0])
        return state

    assert all(game(seed, explain=True) == game(seed, explain=False) for seed in range(10))


def test_the_champion_builds_on_its_last_search_only_where_the_game_went_on():
    def depth(champion, state):
        return champion.move(state, explain=True).insight.work["depth"]

    gained = 0
    for state in random_states(ULTIMATE, 3)[14:30]:
        champion = player(ULTIMATE, "champion:nodes=5000")
        move, reply = champion.move(state, explain=True).insight.plan[:2]
        later = ULTIMATE.play(ULTIMATE.play(state, move), reply)
        fresh = player(ULTIMATE, "champion:nodes=5000").move(later, explain=True)
        gained += depth(champion, later) - fresh.insight.work["depth"]
        assert values_in(champion.move(later, explain=True)) == values_in(fresh)
    assert gained >= 4


def test_the_champion_keeps_to_its_budget_and_shows_its_search():
    state = random_states(ULTIMATE, 3)[20]
    insight = player(ULTIMATE, "champion:nodes=50000").move(state, explain=True).insight
    assert 50_000 <= insight.work["nodes"] < 80_000
    assert len(insight.plan) >= 4
    best, *others = insight.tree["children"]
    assert [best["action"], best["children"][0]["action"]] == insight.plan[:2]
    assert any(reply.get("pruned") for branch in others for reply in branch["children"])


def test_fast_mcts_keeps_the_branch_that_the_game_enters_and_no_other():
    def visits_after(reply_of):
        agent = player(ULTIMATE, "fast-mcts:playouts=20000")
        move, reply = agent.move(START, explain=True).insight.plan[:2]
        return agent.move(reply_of(move, reply), explain=True).insight.tree["visits"]

    assert visits_after(lambda move, reply: ULTIMATE.play(ULTIMATE.play(START, move), reply)) > 20_020
    assert visits_after(lambda *_: random_states(ULTIMATE, 1)[4]) == 20_000


@pytest.mark.parametrize("rules", ["standard", "most-boards"])
def test_the_shipped_network_beats_mcts_that_has_more_time(rules):
    assert score("champion:nodes=3000", "fast-mcts:playouts=500", rules, games=20) >= 0.75


def test_under_stay_the_champion_holds_the_draw_and_punishes_slips():
    assert score("champion:nodes=3000", "fast-mcts:playouts=500", "stay", games=10) >= 0.5
    assert score("champion:nodes=3000", "fast-mcts:playouts=60", "stay", games=20) >= 0.65


def test_mcts_beats_chance_and_a_one_move_look_beats_easy():
    assert score("fast-mcts:playouts=300", "random", "standard", games=10) >= 0.9
    assert score("minimax:depth=1", "easy", "standard", games=20) >= 0.7


def test_games_between_champions_vary():
    def game(seed):
        agents = [choose("ultimate", "champion:nodes=2000").create() for _ in "XO"]
        return tuple(play_match(ULTIMATE, *agents, seed=seed, max_moves=12).actions)

    assert len({game(seed) for seed in range(10)}) >= 8


def test_the_reason_names_the_board_taken_and_where_the_opponent_goes():
    state = ultimate(boards={4: "XOXOXOO__"}, board=4)
    assert effect_of(state, 44) == "Takes the centre board and sends O to the bottom right board"
    assert effect_of(START, 40) == "Keeps O in the centre board"
    assert effect_of(ultimate("X________"), 9) == "Lets O play anywhere"
