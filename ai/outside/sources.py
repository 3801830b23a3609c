"""Works out, without running it, which files of its folder an agent needs."""

import ast
import warnings
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ai.outside.files import read_source
from games.errors import InputError

_LONGEST_NAME = 255


def code_files(agent: Path) -> list[Path]:
    """The agent's file, and the modules and packages beside it that it imports, directly or not."""
    found = [agent]
    for path in found:
        for name in _imported_names(path):
            beside = [agent.parent / f"{name}.py", *sorted((agent.parent / name).rglob("*.py"))]
            found += [module for module in beside if module.is_file() and module not in found]
    return found


def data_files(agent: Path) -> list[Path]:
    """The files of the agent's folder that its code names in strings, as in `folder / "nets" / "a.npz"`."""
    names = {
        part
        for path in code_files(agent)
        for node in _nodes(path)
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and len(node.value) < _LONGEST_NAME
        for part in Path(node.value).parts
    }
    return sorted(_named_files(agent.parent, names))


def _named_files(folder: Path, names: set[str]) -> Iterator[Path]:
    with suppress(OSError):
        for path in folder.iterdir():
            if path.name in names and path.is_file():
                yield path
            elif path.name in names and not path.is_symlink():
                yield from _named_files(path, names)


def _imported_names(path: Path) -> Iterator[str]:
    for node in _nodes(path):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module.partition(".")[0]


def _nodes(path: Path) -> Iterator[ast.AST]:
    """Nothing for a file that does not parse: that fault is reported when it is loaded."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.walk(ast.parse(read_source(path)))
    except (InputError, SyntaxError, ValueError, RecursionError, MemoryError):
        return iter(())
