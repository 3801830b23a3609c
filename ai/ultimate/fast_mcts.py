"""Monte Carlo tree search, compiled."""

from functools import cache

from ai.agent import Agent, Decision, Turn
from ai.insight import Candidate, Insight
from ai.parameters import param
from ai.tictactoe import shapes
from ai.tictactoe.verdict import UNIT
from ai.ultimate.geometry import locate
from ai.ultimate.words import effect_of
from games.chance import Chance
from games.ultimate import GAME, UltimateState


class FastMcts(Agent):
    """Monte Carlo tree search compiled to machine code: it plays tens of thousands of random games for each
    move, more of them through the moves that do well. Wins and losses that it can prove are passed up the
    tree as certainties. The part of the tree that the game really enters is kept for the next move.
    """

    game = "ultimate"

    playouts: int = param(70_000, low=1, high=1_000_000, help="Random games for each move")
    exploration: float = param(1.0, low=0, high=10, help="How much a seldom-tried move is favoured")

    def prepare(self) -> None:
        from ai.ultimate.mcts_search import MctsSearch

        _warm_up()
        self.search = MctsSearch(self.playouts, self.exploration)

    def decide(self, turn: Turn[UltimateState, int]) -> Decision:
        from ai.ultimate.kernels.position import pack

        action = self.search.choose(pack(turn.state), turn.rng.getrandbits(53))
        return Decision(action, self._insight(turn.state) if turn.explain else None)

    def _insight(self, state: UltimateState) -> Insight:
        branches, plan = self.search.branches(), list(self.search.line())
        chosen, visits = branches[0], sum(branch.visits for branch in branches)
        if chosen.verdict:
            why = chosen.verdict.sentence
        else:
            why = f"{effect_of(state, chosen.move)}; {chosen.visits:,} of {visits:,} playouts went this way"
            outvoted = any(branch.visits > chosen.visits for branch in branches)
            why += ", and the moves that had more were proven to lose." if outvoted else "."
        heat = shapes.heat({branch.move: branch.visits for branch in branches}, locate)
        return Insight(
            candidates=[Candidate(branch.move, branch.value, branch.visits) for branch in branches],
            unit=UNIT,
            plan=plan,
            why=why,
            shapes=[heat, *shapes.numbered_line(plan, locate)],
            tree={"value": chosen.value, "visits": visits, "children": self.search.top()},
            work={"depth": self.search.depth, "nodes": self.search.playouts},
        )


@cache
def _warm_up() -> None:
    from ai.ultimate.kernels.position import pack, play
    from ai.ultimate.mcts_search import MctsSearch

    # Two moves, since only the second one reuses a tree.
    search, position = MctsSearch(200, 1.0), pack(GAME.rules.start(Chance(0)))
    search.choose(position, 0)
    for move in list(search.line())[:2]:
        position = play(position, move)
    search.choose(position, 0)
