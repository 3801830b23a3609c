"""Finds each student's agent in what a learning platform exports. It runs none of their code."""

import ast
import hashlib
import unicodedata
import warnings
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

from ai.arena.wording import listed
from ai.grading.archive import MAX_SUBMISSION_BYTES, Unpacker, is_zip
from ai.runtime import folder
from ai.runtime.entrant import Entrant
from ai.runtime.loader import read_source
from ai.runtime.text import printable
from games.errors import InputError

MAX_NAME_BYTES = 200
"""With an ending, a name must fit in a file's."""


class Submission(NamedTuple):
    student: str
    entry: Path
    """The file or folder that they handed in."""
    agent: Entrant | None
    problem: str = ""
    """Why there is no agent."""


class Export(NamedTuple):
    submissions: list[Submission]
    left_out: list[str]
    """Files that are nobody's agent, such as a report."""
    solutions: list[Path]
    """Entries that begin with `_` and hold an agent, which no student's agent may read."""


def read_export(path: Path, scratch: Path, hidden: Collection[Path], trust: bool = False) -> Export:
    """Returns the submissions in a folder or a zip, by name, or one agent's file. Nothing `hidden` is one."""
    unpacker = Unpacker(scratch)
    if not path.exists():
        raise InputError(f"there is no folder or zip file {path}")
    if path.is_file() and _is_code(path):
        return Export(
            [Submission(path.stem, path, Entrant.on_disk(path.stem, path.absolute(), trusted=trust))], [], []
        )
    top = _class_folder(path.absolute() if path.is_dir() else unpacker.unpack(path), hidden)
    agents, programs = folder.find_agents(top), folder.named_programs(top)
    entries = [entry for entry in _entries(top, hidden) if entry in agents or entry.name not in programs]
    handed_in = [entry for entry in entries if entry in agents or entry.is_dir() or is_zip(entry)]
    if not handed_in:
        raise InputError(f"{path} holds no submission: no .py, .toml or .zip file, and no folder")
    if len(handed_in) == 1 and is_zip(handed_in[0]) and path.is_dir():
        with suppress(InputError):  # The export itself, still packed, rather than one student's zip.
            if len((inner := read_export(handed_in[0], scratch, hidden, trust)).submissions) > 1:
                return inner

    submissions, taken = [], set[str]()
    for entry in handed_in:
        student = _student_name(entry, taken)
        try:
            submissions.append(Submission(student, entry, _agent_in(entry, student, unpacker, trust)))
        except InputError as error:
            submissions.append(Submission(student, entry, None, printable(str(error))))
    submissions.sort(key=lambda each: unicodedata.normalize("NFD", each.student.casefold()))
    left_out = [printable(entry.name) for entry in entries if entry not in handed_in]
    solutions = [
        entry for entry in folder.listing(top) if entry.name[0] == "_" and folder.has_agent_code(entry)
    ]
    return Export(submissions, left_out, solutions)


def classmates_programs(own: Submission, submissions: Collection[Submission]) -> list[Path]:
    """Returns the loose programs that this student's .toml file names, but which are a classmate's.

    A program is a student's if their .toml file names it too, and its name begins with theirs.
    """

    def owner(program: str) -> Submission:
        claims = [
            each
            for each in submissions
            if program in folder.programs_of(each.entry) and program.startswith(each.entry.stem)
        ]
        return max(claims, key=lambda each: len(each.entry.stem), default=own)

    return [own.entry.parent / name for name in folder.programs_of(own.entry) if owner(name) is not own]


def identical_groups(submissions: Collection[Submission]) -> list[list[str]]:
    """Returns the students whose code is the same, apart from comments, docstrings and layout."""
    by_code = defaultdict(list)
    for student, _, agent, _ in submissions:
        if agent and agent.file:
            main = agent.file
            files = folder.own_code_files(main)
            if folder.is_toml(main):  # Its own text may differ only in the program's name.
                files = folder.program_files(main, folder.needed_files(Path(agent.source)))
                files = [file for file in files if file != main] or [main]
            by_code[frozenset(map(_code_digest, files))].append(student)
    return [students for students in by_code.values() if len(students) > 1]


def _entries(top: Path, hidden: Collection[Path]) -> list[Path]:
    return [
        entry
        for entry in folder.listing(top)
        if entry.name[0] != "_" and not any(path.is_relative_to(entry.resolve()) for path in hidden)
    ]


def _class_folder(top: Path, hidden: Collection[Path]) -> Path:
    """Returns the folder that lists the students, which an export may have wrapped in others."""
    inner = top
    while (
        len(entries := _entries(inner, hidden)) == 1 and entries[0].is_dir() and not entries[0].is_symlink()
    ):
        inner = entries[0]
    agents = [entry for entry in entries if is_zip(entry) or folder.holds_agent(entry)]
    return inner if len(agents) > 1 and not folder.is_one_agent(inner) else top


def _student_name(entry: Path, taken: set[str]) -> str:
    """Returns the entry's name, numbered if a file system could mistake it for one that is `taken`."""
    name = printable(unicodedata.normalize("NFC", entry.name if entry.is_dir() else entry.stem))
    name = name.replace("\n", " ").replace("\t", " ").encode()[:MAX_NAME_BYTES].decode(errors="ignore")
    choices = (name if number == 1 else f"{name} ({number})" for number in count(1))
    name = next(choice for choice in choices if choice.casefold() not in taken)
    taken.add(name.casefold())
    return name


def _agent_in(entry: Path, student: str, unpacker: Unpacker, trust: bool) -> Entrant:
    if entry.is_file() and not is_zip(entry):
        return Entrant.on_disk(student, entry, trusted=trust)
    files = folder.needed_files(entry) if entry.is_dir() else [entry]
    zips = list(filter(is_zip, files))
    if len(zips) == 1 and not any(map(_is_code, files)):
        files = folder.needed_files(unpacker.unpack(zips[0], MAX_SUBMISSION_BYTES))
    main = _main_file(files)
    return Entrant(label=student, kind="file", source=str(main.parent), main=main.name, trusted=trust)


def _main_file(files: list[Path]) -> Path:
    """Returns the file that has a main file's name, or else the only one that can be the agent."""
    code = list(filter(_is_code, files))
    named = [main for parent in {file.parent for file in code} if (main := folder.main_file(parent))]
    agents = list(filter(folder.holds_agent, code))
    found = named or list(filter(folder.is_toml, agents)) or agents or list(filter(folder.is_python, code))
    if not found:
        held = listed([file.name for file in files]) if files else "no file"
        raise InputError(f"No agent was found: the submission holds {held}.")
    depth = min(len(file.parts) for file in found)
    first, *others = sorted(file for file in found if len(file.parts) == depth)
    if others:
        names = listed(
            [f"{file.parent.name}/{file.name}" if named else file.name for file in (first, *others)]
        )
        raise InputError(f"It is not clear which of {names} is the agent: hand in one agent.py.")
    return first


def _is_code(path: Path) -> bool:
    return folder.is_python(path) or folder.is_toml(path)


def _code_digest(path: Path) -> bytes:
    with suppress(InputError, SyntaxError, ValueError, RecursionError, MemoryError):
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(read_source(path))
        for node in ast.walk(tree):
            if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
                node.value = ast.Constant(None)
        return hashlib.sha256(ast.dump(tree).encode(errors="replace")).digest()
    with suppress(OSError), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()
    return bytes(path)
