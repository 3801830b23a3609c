"""Tells the files of Berkeley's CS188 by their text: a student's agents, and the course's own modules."""

import re
from pathlib import Path

ADAPTER = "ai.pacman.berkeley.adapter"
MAIN_FILE = "multiagents.py"

_MODULES = {
    *("game", "util", "layout", "ghostAgents", "keyboardAgents", "pacmanAgents", "projectParams"),
    *("graphicsDisplay", "graphicsUtils", "textDisplay", "autograder", "grading", "submission_autograder"),
    *("testClasses", "testParser", "multiagentTestClasses", "search", "searchAgents"),
}
_IS_FOR_US = re.compile(r"^[ \t]*((from|import) [\w, ]*\bpentacade\b|def decide\(self, turn\b)", re.MULTILINE)
_HAS_AGENTS = re.compile(r"^[ \t]*(def\s+getAction\s*\(|(from|import) multiAgents\b)", re.MULTILINE)


def is_agent_file(source: str) -> bool:
    return bool(_HAS_AGENTS.search(source)) and not _IS_FOR_US.search(source)


def is_course_module(path: Path, source: str) -> bool:
    """Returns True for what the course hands out beside the file to fill in. It is nobody's agent."""
    is_named = path.stem in _MODULES or (path.stem == "pacman" and "class GameState" in source)
    return is_named and not _IS_FOR_US.search(source)
