"""Finds and loads users' agent files. Loading runs their code, so it belongs in that file's own process."""

import linecache
import sys
from importlib import machinery, util
from inspect import isabstract
from pathlib import Path
from types import CodeType, ModuleType

from ai.agent import Agent
from games.errors import InputError
from games.registry import find_game
from games.text import decode_text, read_file

MAX_AGENT_FILE_BYTES = 16 * 2**20
_MODULE_NAME = "pentacade_user_agent"
"""Never the file's own name, which may be `random.py` or hold spaces."""


def agent_files(folder: Path) -> list[Path]:
    """The Python files of a folder. A name that starts with `_` or `.` marks a helper, not an agent."""
    try:
        paths = sorted(folder.iterdir())
    except OSError as error:
        raise InputError(f"cannot read {folder}: {error.strerror}") from None
    return [path for path in paths if is_python(path) and path.name[0] not in "_." and path.is_file()]


def is_python(path: Path) -> bool:
    return path.suffix.lower() == ".py"


def load_agent_class(path: Path, game: str | None = None) -> type[Agent]:
    """The last agent that the file defines, or its last one for `game`.

    Raises InputError if there is none, and whatever the file's own code raises.
    """
    agents = _agent_classes(_run_module(path.absolute()))
    if not agents:
        raise InputError(f"{path.name} defines no subclass of pentacade.Agent")
    finished = [agent for agent in agents if not isabstract(agent)]
    if not finished:
        raise InputError(f"{agents[-1].__name__} in {path.name} has no method decide(self, turn)")
    for agent in reversed(finished):
        # `game = 2048` is an easy slip, and means only one thing.
        played = str(getattr(agent, "game", game or ""))
        if played and game in (None, played):
            agent.game = find_game(played).name
            return agent
    name = f"{finished[-1].__name__} in {path.name}"
    if game:
        raise InputError(f"{name} plays {finished[-1].game}, not {game}")
    raise InputError(f'{name} does not say what it plays: give it a line such as game = "NAME"')


def forget_agent_modules() -> None:
    """Drops the loaded file and the modules beside it, so that the next load begins from nothing."""
    loaded = {
        name
        for name, module in list(sys.modules.items())
        if isinstance(getattr(module, "__loader__", 0), _Loader)
    }
    for name in [name for name in sys.modules if name.partition(".")[0] in loaded]:
        # Clearing frees its tables even if a cache still holds one of its classes.
        vars(sys.modules.pop(name)).clear()


class _Loader(machinery.SourceFileLoader):
    """Reads source however an editor saved it, and leaves no bytecode behind to go stale."""

    def get_code(self, fullname: str) -> CodeType:
        source = read_source(Path(self.path))
        linecache.cache[self.path] = (len(source), None, source.splitlines(keepends=True), self.path)
        return compile(source, self.path, "exec", dont_inherit=True)


def read_source(path: Path) -> str:
    data = read_file(path, MAX_AGENT_FILE_BYTES)
    try:
        return decode_text(data, path.name)
    except InputError as refusal:
        try:
            return util.decode_source(data)  # Python's own rule: the file may declare its encoding.
        except (SyntaxError, UnicodeDecodeError):
            raise refusal from None


def _run_module(path: Path) -> ModuleType:
    # Last on the path, so that a classmate's `random.py` or `numpy.py` hides nothing.
    folder = str(path.parent)
    sys.path[:] = [*(entry for entry in sys.path if entry != folder), folder]
    sys.path_importer_cache[folder] = machinery.FileFinder(
        folder, (machinery.ExtensionFileLoader, machinery.EXTENSION_SUFFIXES), (_Loader, [".py"])
    )
    loader = _Loader(_MODULE_NAME, str(path))
    module = ModuleType(_MODULE_NAME)
    module.__file__, module.__loader__ = str(path), loader
    sys.modules[_MODULE_NAME] = module  # Dataclasses and pickle look their module up by name.
    loader.exec_module(module)
    return module


def _agent_classes(module: ModuleType) -> list[type[Agent]]:
    """The module's agents, with the likeliest last: its own after imported ones, public after private."""
    found = [
        value
        for value in vars(module).values()
        if isinstance(value, type) and issubclass(value, Agent) and value is not Agent
    ]
    return sorted(found, key=lambda agent: (agent.__module__ == _MODULE_NAME, agent.__name__[0] != "_"))
