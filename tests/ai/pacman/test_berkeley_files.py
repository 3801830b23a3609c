"""A file written for Berkeley's course, as the commands find, load and play it."""

import sys
from textwrap import dedent

import pytest

from ai.grading.submissions import identical_groups, read_export
from ai.parameters import describe_parameters
from ai.player import Player, play_match
from ai.runtime import folder
from ai.runtime.loader import load_agent_class
from games.errors import IllegalAction, InputError
from games.match import opening
from tests.support.arena import agent_source, bench
from tests.support.command import ROOT, invoke
from tests.support.grading import write_files
from tests.support.pacman import RULES

EXAMPLE = ROOT / "examples/multiAgents.py"
STUDENT = dedent("""
    import util
    from game import Agent, Directions
    from pacman import GameState

    def plain(state): return state.getScore()
    def idle(state): return state.getPacmanState().getDirection() == Directions.STOP

    class Base(Agent):
        def __init__(self, evalFn="plain", depth="2"):
            self.evaluate, self.depth, self.starts = util.lookup(evalFn, globals()), depth, []

    class Greedy(Base):
        "Looks one move ahead."
        def registerInitialState(self, state):
            self.starts.append(state.getScore())
        def getAction(self, state: GameState):
            print(repr(self.depth), self.starts)
            return max(state.getLegalActions(), key=lambda to: self.evaluate(state.generateSuccessor(0, to)))

    class Unwritten(Base):
        def getAction(self, state):
            util.raiseNotDefined()
""")
HANDOUT = {
    "game.py": "class Agent:\n    def getAction(self, state): pass\nclass Directions: pass",
    "pacman.py": "class GameState: pass",
    "util.py": "def stay(): return 'Stop'\ndef lookup(*_): raise SystemExit",
    "ghostAgents.py": "class RandomGhost:\n    def getAction(self, state): print 'from Python 2'",
}


@pytest.fixture
def load(tmp_path, forget_agent_files):
    yield lambda source, **others: load_agent_class(
        write_files(tmp_path, {"multiAgents.py": source, **others}) / "multiAgents.py"
    )
    for name in ("util", "game", "pacman"):
        sys.modules.pop(name, None)


def test_the_last_written_class_plays_and_the_constructors_give_the_parameters(load):
    agent = load(STUDENT)
    assert (agent.__name__, agent.game, agent.__doc__) == ("Greedy", "pacman", "Looks one move ahead.")
    parameters = describe_parameters(agent)
    assert {each["name"]: each["default"] for each in parameters} == {
        "class": "Greedy",
        "evalFn": "plain",
        "depth": "2",
    }
    assert parameters[0]["choices"] == ["Greedy", "Unwritten"]
    with pytest.raises(InputError, match="known: Greedy, Unwritten"):
        agent(**{"class": "Gredy"})


def test_values_arrive_as_text_and_it_is_told_of_each_takeover(load, capsys):
    player, state = Player(RULES, load(STUDENT)(depth=3, evalFn="idle"), 0), opening(RULES, 1)
    for moves, score in [(0, 0), (1, 5), (40, 70)]:
        decision = player.move(state._replace(moves=moves, score=score), explain=True)
        assert (decision.action, decision.insight.work["nodes"]) == ("stop", len(RULES.actions(state)))
    assert capsys.readouterr().out.splitlines() == ["'3' [0.0]", "'3' [0.0]", "'3' [0.0, 70.0]"]


def test_our_modules_replace_the_students_copies_but_not_what_they_added(load):
    source = f"{STUDENT}\nclass Last(Base):\n    def getAction(self, state): return util.stay()"
    assert Player(RULES, load(source, **HANDOUT)(), 0).move(opening(RULES, 1)).action == "stop"


@pytest.mark.parametrize("answer", ["None", "'Sideways'", "['West']"])
def test_a_wrong_answer_is_refused_in_the_students_words(load, answer):
    agent = load(f"class Mine:\n    def getAction(self, state): return {answer}")
    with pytest.raises(IllegalAction) as refusal:
        Player(RULES, agent(), 0).move(opening(RULES, 1))
    assert answer in str(refusal.value)


def test_an_agent_of_ours_keeps_its_own_util(load):
    source = agent_source("return util.lookup", "import util\ndef getAction(state): pass", "pacman")
    assert (
        Player(RULES, load(source, **{"util.py": "lookup = 'stop'"})(), 0).move(opening(RULES, 1)).action
        == "stop"
    )


def test_the_example_plays_on_through_the_arcades_lives_and_levels(load):
    agent = load(EXAMPLE.read_text())
    start = opening(RULES, 1, rules="arcade", layout="small")
    assert play_match(RULES, agent(), seed=1, start=start, max_moves=200).state.level > 1
    assert play_match(RULES, agent(**{"class": "WanderingAgent"}), seed=1, start=start).state.lives == 0


def test_the_courses_own_files_are_nobodys_agent(tmp_path):
    copies = {f"{name}/multiagent/{file}": text for name in ("ada", "bob") for file, text in HANDOUT.items()}
    students = {"ada/multiagent/multiAgents.py": STUDENT, "bob/multiagent/mine.py": STUDENT, "cy.py": STUDENT}
    write_files(tmp_path, {**HANDOUT, **copies, **students, "di/multiAgents.py": EXAMPLE.read_text()})
    assert [entry.name for entry in folder.find_agents(tmp_path)] == ["cy.py", "di"]
    assert folder.is_one_agent(tmp_path / "ada/multiagent")
    submissions = read_export(tmp_path, tmp_path, []).submissions
    assert [each.agent.file.name for each in submissions] == [
        "multiAgents.py",
        "mine.py",
        "cy.py",
        "multiAgents.py",
    ]
    assert identical_groups(submissions) == [["ada", "bob", "cy"]]


def test_it_plays_in_a_bench_confined_and_its_faults_name_its_line(tmp_path):
    spy = f"class Spy(Base):\n    def getAction(self, state): open({str(tmp_path / 'answers')!r})"
    write_files(tmp_path, {"answers": "", "ada/multiAgents.py": f"{STUDENT}\n{spy}"})
    path = write_files(tmp_path / "ada", HANDOUT) / "multiAgents.py"
    specs = [f"{path}:class=Greedy,depth=7", f"{path.parent}:class=Unwritten", path]
    results = bench(tmp_path / "results.json", "pacman", specs, "--games", 1, "--max-moves", 3)
    played, unwritten, confined = (agent["games"][0] for agent in results["agents"])
    assert (played["moves"], played["output"].split()[0]) == (3, "'7'")
    assert "has not been written yet (multiAgents.py, line 23)" in unwritten["fault"]["message"]
    assert sys.platform != "linux" or "PermissionError" in confined["fault"]["message"]


def test_one_that_draws_from_random_passes_every_check():
    result = invoke("check", f"{EXAMPLE}:class=WanderingAgent")
    assert result.exit_code == 0, result.output
