"""Finds the agents in a folder, and the files that belong to each. It runs none of their code."""

import ast
import os
import re
import tomllib
import warnings
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from ai.runtime import berkeley_files
from ai.runtime.loader import read_source
from games.errors import InputError

MAX_FILES = 20_000
MAX_UNNAMED_FILES = 2000
MAX_UNNAMED_BYTES = 256 * 2**20
TEMPORARY_PREFIX = "pentacade-tmp-"

_MAIN_FILES = ("agent.toml", "agent.py")
_SKIPPED = (".", "__pycache__", "__MACOSX", TEMPORARY_PREFIX)
_AGENT_CODE = re.compile(
    r"""^\s+(game\s*(:[^=\n]*)?=\s*["'\d]|def (decide|evaluate|getAction)\(self)""", re.MULTILINE
)
_AGENT_KEYS = {"game", "command", "url", "protocol"}

Stamp = tuple[int, int, int]


class _Outline(NamedTuple):
    """What can be told of a .py or .toml file by reading it."""

    is_agent: bool = False
    imports: tuple[str, ...] = ()
    names: frozenset[str] = frozenset()
    """Each part of each string, read as a path: any of them may name a file."""
    is_course_module: bool = False


def is_python(path: Path) -> bool:
    return path.suffix.lower() == ".py"


def is_toml(path: Path) -> bool:
    return path.suffix.lower() == ".toml"


def stamp(path: Path) -> Stamp | None:
    """Returns a value that changes when the file does."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_mode


def find_agents(folder: Path) -> list[Path]:
    """Returns each agent's entry: a .py file, a .toml file, or a folder of its own."""
    programs = named_programs(folder)
    return [
        path
        for path in listing(folder)
        if path.name[0] != "_"
        and (main_file(path) or _outline(path).is_agent or (is_python(path) and path.name not in programs))
        and (path.is_file() or main_file(path))
        and not _outline(path).is_course_module
    ]


def main_file(folder: Path) -> Path | None:
    """Returns the folder's agent.toml or agent.py, or else the multiAgents.py of Berkeley's course."""
    files = {path.name.lower(): path for path in listing(folder)}
    return next((files[name] for name in (*_MAIN_FILES, berkeley_files.MAIN_FILE) if name in files), None)


def is_one_agent(folder: Path) -> bool:
    """Tells one student's folder from a class's, in which someone may have handed in an agent.py."""
    if (main := main_file(folder)) is None:
        return False
    used = {name.partition(".")[0] for name in imported_modules(code_files(main))}
    others = [path for path in find_agents(folder) if path != main and path.name.lower() not in _MAIN_FILES]
    return not any(holds_agent(path) for path in others if path.stem not in used)


def holds_agent(entry: Path) -> bool:
    """Tells a file or a folder that is, or has in it, somebody's agent."""
    if entry.name[0] == "_" or entry.is_file():
        return entry.name[0] != "_" and _outline(entry).is_agent
    return bool(main_file(entry)) or has_agent_code(entry)


def has_agent_code(entry: Path) -> bool:
    """Tells a file or a folder with an agent's code in it, even under a name that begins with `_`."""
    return any(map(_mentions_agent, islice(_walk(entry), MAX_UNNAMED_FILES)))


def code_files(main: Path) -> list[Path]:
    """Returns an agent's file, and the helpers beside it that it imports, directly or not."""
    found = [main]
    for path in found:
        for name in _outline(path).imports:
            package = main.parent / name.partition(".")[0]
            for entry in (package.with_name(f"{package.name}.py"), package):
                if entry.exists() and not holds_agent(entry):
                    found += [file for file in _walk(entry) if is_python(file) and file not in found]
        found += [
            file
            for file in _named(main.parent, _outline(path).names)
            if is_python(file) and file not in found
        ]
    return found


def own_code_files(main: Path) -> list[Path]:
    """Returns `code_files`, less those that Berkeley's course handed out if it is one of its agents."""
    is_for_course = berkeley_files.ADAPTER in _outline(main).imports
    return [path for path in code_files(main) if not (is_for_course and _outline(path).is_course_module)]


def program_files(main: Path, files: Collection[Path]) -> list[Path]:
    """Returns those of an agent's files that are code, or that its command names."""
    named = _outline(main).names if is_toml(main) else ()
    return [path for path in files if path == main or is_python(path) or path.name in named]


def imported_modules(files: Collection[Path]) -> list[str]:
    return list(dict.fromkeys(name for path in files for name in _outline(path).imports))


def needed_files(entry: Path, hidden: Collection[Path] = ()) -> list[Path]:
    """Returns all that is in an agent's own folder, or else a file's code and the data that it names."""
    if entry.is_dir():
        return [path for path in islice(_walk(entry, hidden), MAX_FILES + 1) if not _is_hidden(path, hidden)]
    folder, files = entry.parent, code_files(entry)
    names = frozenset[str]().union(*(_outline(path).names for path in files))
    files += [path for path in _named(folder, names) if path not in files]
    others_programs = named_programs(folder) - (_outline(entry).names if is_toml(entry) else set())

    def is_its_own(path: Path) -> bool:
        parts = path.relative_to(folder).parts
        steps = (folder.joinpath(*parts[: count + 1]) for count in range(len(parts)))
        return parts[0] not in others_programs and not any(_is_hidden(step, hidden) for step in steps)

    return [path for path in files if path == entry or is_its_own(path)]


def shared_files(folder: Path, hidden: Collection[Path]) -> list[Path]:
    """Returns the files that belong to no agent of this folder, unless they are too many or too large."""
    taken = {*find_agents(folder), *(folder / name for name in named_programs(folder))}
    entries = [entry for entry in listing(folder) if entry not in taken and not _is_hidden(entry, hidden)]
    found = (
        (entry, path) for entry in entries for path in _walk(entry, hidden) if not _is_hidden(path, hidden)
    )
    files = list(islice(found, MAX_UNNAMED_FILES + 1))
    if len(files) > MAX_UNNAMED_FILES or size_of([path for _, path in files]) > MAX_UNNAMED_BYTES:
        return []
    private = set(filter(holds_agent, entries))
    return [path for entry, path in files if entry not in private]


def size_of(files: Collection[Path]) -> int:
    return sum(found[1] for found in map(stamp, files) if found)


def stamps_below(folder: Path, hidden: Collection[Path]) -> list[tuple[Path, Stamp | None]]:
    return [(path, stamp(path)) for path in islice(_walk(folder, hidden), MAX_FILES)]


def named_programs(folder: Path) -> set[str]:
    """Returns the names that stand in the commands of the folder's .toml files, less those of helpers."""
    return {name for path in listing(folder) for name in programs_of(path)}


def programs_of(entry: Path) -> set[str]:
    return {name for name in _outline(entry).names if not name.startswith("_")} if is_toml(entry) else set()


def listing(folder: Path) -> list[Path]:
    try:
        return [folder / name for name in sorted(os.listdir(folder)) if not name.startswith(_SKIPPED)]  # noqa: PTH208
    except OSError:
        return []


def _walk(entry: Path, hidden: Collection[Path] = ()) -> Iterator[Path]:
    """Yields a file, or those below a folder. It enters no virtual environment, and no link to a folder."""
    if os.path.isfile(entry):  # noqa: PTH113 - Path.is_file raises for a name that is too long.
        yield entry
    elif not os.path.exists(entry / "pyvenv.cfg"):  # noqa: PTH110
        for path in listing(entry):
            if path.is_file() or not (path.is_symlink() or _is_hidden(path, hidden)):
                yield from _walk(path, hidden)


def _named(folder: Path, names: frozenset[str], is_top: bool = True) -> Iterator[Path]:
    for path in listing(folder):
        if path.name in names and not (is_top and holds_agent(path)):
            yield from [path] if path.is_file() else () if path.is_symlink() else _named(path, names, False)


def _is_hidden(path: Path, hidden: Collection[Path]) -> bool:
    return bool(hidden) and Path(os.path.realpath(path)) in hidden


def _mentions_agent(path: Path) -> bool:
    """Tells an agent's file without parsing Python, which would be slow for a large folder."""
    with suppress(InputError):
        return _is_agent_code(path, read_source(path)) if is_python(path) else _outline(path).is_agent
    return True


def _is_agent_code(path: Path, source: str) -> bool:
    return bool(_AGENT_CODE.search(source)) and not berkeley_files.is_course_module(path, source)


def _outline(path: Path) -> _Outline:
    return _read_outline(path, stamp(path)) if is_python(path) or is_toml(path) else _Outline()


@lru_cache(maxsize=4096)
def _read_outline(path: Path, _stamp: Stamp | None) -> _Outline:
    """Reads a file. One that cannot be read counts as an agent, whose fault shows when it is loaded."""
    is_handed_out = False
    with suppress(InputError, SyntaxError, ValueError, RecursionError, MemoryError):
        text = read_source(path)
        if is_toml(path):
            table = tomllib.loads(text)
            command = table.get("command")
            return _Outline(
                not table or bool(_AGENT_KEYS & table.keys()),
                (),
                _parts(command if isinstance(command, list) else []),
            )
        is_handed_out = berkeley_files.is_course_module(path, text)
        with warnings.catch_warnings(action="ignore"):
            nodes = list(ast.walk(ast.parse(text)))
        strings = [node.value for node in nodes if isinstance(node, ast.Constant)]
        imports = tuple(name for node in nodes for name in _imported_names(node))
        imports += (berkeley_files.ADAPTER,) if berkeley_files.is_agent_file(text) else ()
        return _Outline(_is_agent_code(path, text), imports, _parts(strings), is_handed_out)
    return _Outline(is_agent=not is_handed_out, is_course_module=is_handed_out)


def _imported_names(node: ast.AST) -> list[str]:
    if isinstance(node, ast.ImportFrom) and node.module and not node.level:
        return [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
    return [alias.name for alias in node.names] if isinstance(node, ast.Import) else []


def _parts(values: Collection[object]) -> frozenset[str]:
    return frozenset(part for value in values if isinstance(value, str) for part in re.split(r"[/\\]", value))
