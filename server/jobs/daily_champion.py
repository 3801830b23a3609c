"""Has the champion play a daily game's seed, in the background, for people to compare their results with."""

from ai.player import agent_seed
from games.engine.live_game import CHAMPION
from games.errors import InputError
from games.registry import rules as rules_of
from games.rules import is_stalled
from server import runtime
from server.agents.remote import AgentFailed, RemoteAgent
from server.services import Services
from server.storage import contests
from server.storage.contests import Contest

MAX_MOVES = 200_000
_RETRY_SECONDS = 60


class DailyChampion:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._playing: set[str] = set()

    def start(self, contest: Contest) -> None:
        """Two servers may both play it. They reach the same result."""
        if contest.id not in self._playing:
            self._playing.add(contest.id)
            runtime.spawn(self._work, contest)

    def _work(self, contest: Contest) -> None:
        try:
            score = self._play(contest)
            self._services.database.run(
                lambda connection: contests.set_champion(connection, contest.id, score)
            )
        except (AgentFailed, InputError) as error:
            runtime.log.warning("The champion could not play the daily game %s: %s", contest.id, error)
            runtime.sleep(_RETRY_SECONDS)
        finally:
            self._playing.discard(contest.id)

    def _play(self, contest: Contest) -> int:
        rules, catalogue = rules_of(contest.game), self._services.catalogue
        state, champion = rules.parse(contest.start), catalogue.choose(contest.game, CHAMPION)
        with RemoteAgent(catalogue, champion, agent_seed(contest.seed), low_priority=True) as agent:
            while not (rules.outcome(state) or is_stalled(rules, state) or state.moves >= MAX_MOVES):
                state = agent.play_on(state, contest.seed, MAX_MOVES - state.moves)
        return rules.score(state)
