"""Loads a user's Python agent. That runs their code, so it belongs in the agent's own process."""

import linecache
import os
import sys
from importlib import import_module, machinery, util
from inspect import isabstract
from pathlib import Path
from types import CodeType, ModuleType

from ai.agent import Agent
from ai.folders import MODULE_PREFIX
from ai.runtime import berkeley_files
from games.errors import InputError
from games.registry import find_game
from games.text import decode_text, read_file

MAX_AGENT_FILE_BYTES = 16 * 2**20

_MODULE_NAME = "ai.runtime.agent_module"
"""Never the file's own name, which may be `random.py` or hold spaces."""
_FILE_VARIABLE, _COPY_VARIABLE = "PENTACADE_AGENT_FILE", "PENTACADE_AGENT_COPY"


def load_agent_class(path: Path, game: str | None = None, copy: Path | None = None) -> type[Agent]:
    """Returns the last agent that the file defines, or its last one for `game`.

    Code is read from the folder `copy` where that has it. Raises InputError if there is no such agent,
    and whatever the file's own code raises.
    """
    # In the environment, so that a process which the agent spawns can load it too.
    os.environ[_FILE_VARIABLE], os.environ[_COPY_VARIABLE] = str(path), str(copy or path.parent)
    agents = _agent_classes(module := run_agent_file())
    if not agents and berkeley_files.is_agent_file(_source_of(str(path))):
        agents = [import_module(berkeley_files.ADAPTER).agent_of(module, path.name)]
    if not agents:
        raise InputError(f"{path.name} defines no subclass of pentacade.Agent")
    finished = [agent for agent in agents if not isabstract(agent)]
    if not finished:
        missing = " or ".join(sorted(agents[-1].__abstractmethods__))
        raise InputError(f"{agents[-1].__name__} in {path.name} has no method {missing}")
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


def run_agent_file() -> ModuleType:
    path = Path(os.environ[_FILE_VARIABLE])
    extensions = (machinery.ExtensionFileLoader, machinery.EXTENSION_SUFFIXES)

    def find_helpers(entry: str) -> machinery.FileFinder:
        # The folder may hold a virtual environment, whose packages are no helpers.
        if (
            Path(entry).is_relative_to(path.parent)
            and _in_copy(entry).is_dir()
            and "site-packages" not in entry
        ):
            return machinery.FileFinder(entry, extensions, (_Loader, [".py"]))
        raise ImportError

    # Last on the path, so that a helper called `random.py` or `numpy.py` hides nothing.
    folder = str(path.parent)
    sys.path[:] = [*(entry for entry in sys.path if entry != folder), folder]
    sys.path_hooks.insert(0, find_helpers)
    sys.path_importer_cache.pop(folder, None)
    if berkeley_files.is_agent_file(_source_of(str(path))):
        import_module(berkeley_files.ADAPTER).offer_modules(path.parent)
    loader = _Loader(_MODULE_NAME, str(path))
    module = ModuleType(_MODULE_NAME)
    module.__file__, module.__loader__ = str(path), loader
    sys.modules[_MODULE_NAME] = module  # Dataclasses and pickle look their module up by name.
    loader.exec_module(module)
    return module


def clear_agent_modules() -> None:
    """Lets go of what the agent's modules hold, which closes its files and its pools of processes."""
    for module in list(sys.modules.values()):
        if type(module) is ModuleType and isinstance(module.__loader__, _Loader):
            vars(module).clear()


def read_source(path: Path) -> str:
    """Returns a file's text, however an editor saved it. Raises InputError."""
    data = read_file(path, MAX_AGENT_FILE_BYTES)
    try:
        return decode_text(data, path.name)
    except InputError as refusal:
        try:
            return util.decode_source(data)  # Python's own rule: the file may declare its encoding.
        except (SyntaxError, UnicodeDecodeError):
            raise refusal from None


class _Loader(machinery.SourceFileLoader):
    """Prefers the copy of a file, and leaves no bytecode behind to go stale."""

    def get_code(self, fullname: str) -> CodeType:
        source = _source_of(self.path)
        linecache.cache[self.path] = (len(source), None, source.splitlines(keepends=True), self.path)
        return compile(source, self.path, "exec", dont_inherit=True)


def _source_of(path: str) -> str:
    copy = _in_copy(path)
    return read_source(copy if copy.is_file() else Path(path))


def _in_copy(path: str) -> Path:
    return Path(os.environ[_COPY_VARIABLE], os.path.relpath(path, Path(os.environ[_FILE_VARIABLE]).parent))


def _agent_classes(module: ModuleType) -> list[type[Agent]]:
    """Returns the user's agents, likeliest last: its own after imported ones, public after private."""
    found = [
        value
        for value in vars(module).values()
        if isinstance(value, type)
        and issubclass(value, Agent)
        and (value.__module__ == _MODULE_NAME or not value.__module__.startswith(f"{MODULE_PREFIX}ai."))
    ]
    return sorted(found, key=lambda agent: (agent.__module__ == _MODULE_NAME, agent.__name__[0] != "_"))
