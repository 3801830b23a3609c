"""Every game starts from a clean copy of the agent as it was when the run began."""

import sys

import pytest

from tests.support.arena import FIRST_MOVE, bench, read_results, write_agent
from tests.support.command import invoke

REWRAPS = 'import io\nsys.stdout = io.TextIOWrapper(sys.stdout.buffer, encoding="utf-8")'
CHATTERS = """
    import threading
    def chatter(mark=os.urandom(4).hex()):
        while True:
            print(mark)
            time.sleep(0.001)
    threading.Thread(target=chatter).start()
"""
COUNTS = """
    notes.count += 1
    os.environ["MARKS"] = os.environ.get("MARKS", "") + "."
    random.marks = getattr(random, "marks", 0) + 1
    print(notes.count, len(os.environ["MARKS"]), random.marks)
    return turn.actions[0]
"""


@pytest.mark.parametrize("options", [[], ["--trust"]], ids=["confined", "trusted"])
def test_no_game_inherits_anything_from_another(tmp_path, options):
    folder = tmp_path / "class"
    write_agent(folder / "chatters.py", f"time.sleep(0.02)\n{FIRST_MOVE}", CHATTERS)
    write_agent(folder / "counts.py", COUNTS, "from _lib import notes")
    write_agent(folder / "rewraps.py", f"print('é')\n{FIRST_MOVE}", REWRAPS)
    (folder / "_lib").mkdir()
    (folder / "_lib" / "notes.py").write_text("count = 0")
    results = bench(tmp_path / "r.json", "2048", [folder], "--games", 3, "--max-moves", 1, *options)
    chatters, counts, rewraps = ([game["output"] for game in each["games"]] for each in results["agents"])
    assert (counts, rewraps) == (["1 1 1\n"] * 3, ["é\n"] * 3)
    marks = [{word for word in output.split()[1:-1] if len(word) == 8} for output in chatters]
    assert list(map(len, marks)) == [1, 1, 1] and len(set().union(*marks)) == 3


@pytest.mark.skipif(sys.platform != "linux", reason="only a confined agent has its own temporary folder")
def test_a_temporary_file_is_gone_by_the_next_game(tmp_path):
    decide = f"print(os.listdir(tempfile.gettempdir()))\ntempfile.mkstemp()\n{FIRST_MOVE}"
    agent = write_agent(tmp_path / "a.py", decide, "import tempfile")
    games = bench(tmp_path / "r.json", "2048", [agent], "--games", 2, "--max-moves", 1)["agents"][0]["games"]
    assert games[0]["output"] == games[1]["output"] == "[]\n"


def test_saving_the_file_during_a_run_changes_nothing(tmp_path):
    decide = """
        for name in ("a.py", "_helper.py"):
            with open(os.path.join(os.path.dirname(__file__), name), "a") as file:
                file.write("\\nraise SystemExit")
        return turn.actions[0]
    """
    agent, helper = write_agent(tmp_path / "a.py", decide, "import _helper"), tmp_path / "_helper.py"
    helper.touch()
    options = "--games", 3, "--max-moves", 1, "--trust"
    first, second = (bench(tmp_path / "r.json", "2048", [agent], *options)["agents"][0] for _ in range(2))
    assert [game["outcome"] for game in first["games"] + second["games"]] == ["cutoff"] * 3 + ["crash"] * 3
    assert first["fingerprint"] != second["fingerprint"]


def test_a_replay_names_the_agent_and_an_earlier_one_that_differs_is_kept(tmp_path):
    agent, replays = tmp_path / "ada.py", tmp_path / "replays"
    for index in (0, 0, -1):
        write_agent(agent, f"return turn.actions[{index}]")
        invoke("bench", "2048", "--agent", agent, "--games", 1, "--max-moves", 3, "--replays", replays)
    earlier, newest = map(read_results, sorted(replays.iterdir()))
    assert earlier["actions"] != newest["actions"]
    assert newest["movers"] == [[str(agent), 3]]
