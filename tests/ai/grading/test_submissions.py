import stat
import unicodedata
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import pytest

from ai.grading import archive, submissions
from ai.grading.submissions import identical_groups, read_export
from games.errors import InputError
from tests.support.arena import agent_source
from tests.support.grading import write_files, zipped

AGENT = agent_source()


@pytest.fixture
def export(tmp_path):
    (tmp_path / "scratch").mkdir()
    return lambda path, hidden=(): read_export(path, tmp_path / "scratch", hidden)


def found(export):
    return {each.student: each.agent.file.name if each.agent else each.problem for each in export.submissions}


CLASS = {
    "Ada Lovelace.py": AGENT,
    unicodedata.normalize("NFD", "Zoë Ñ/agent.py"): AGENT,
    "bob/homework 1/solution.py": AGENT,
    "bob/homework 1/helper.py": "DEPTH = 2",
    "cy.toml": 'game = "2048"\ncommand = ["python", "cy-bot.py"]',
    "cy-bot.py": "print()",
    "di.ZIP": zipped({"project/agent.py": AGENT, "__MACOSX/project/._agent.py": "junk"}),
    "ed/upload.zip": zipped({"mine.py": "def broken("}),
    "flo/report.pdf": "%PDF",
    "gus/one.py": AGENT,
    "gus/two.py": AGENT,
    "hal.zip": "not a zip",
    "index.html": "<p>",
    "__MACOSX/._Ada Lovelace.py": "junk",
    ".DS_Store": "junk",
    "_helper.py": "",
}
STUDENTS = {
    "Ada Lovelace": "Ada Lovelace.py",
    "bob": "solution.py",
    "cy": "cy.toml",
    "di": "agent.py",
    "ed": "mine.py",
    "flo": "No agent was found: the submission holds report.pdf.",
    "gus": "It is not clear which of one.py and two.py is the agent: hand in one agent.py.",
    "hal": "hal.zip cannot be unpacked: File is not a zip file",
    "Zoë Ñ": "agent.py",
}


@pytest.mark.parametrize("form", ["folder", "zip", "wrapped zip", "backslashes", "zip in a folder"])
def test_each_form_of_export_gives_the_same_students(tmp_path, export, form):
    path = tmp_path / "export"
    if form == "folder":
        write_files(path, CLASS)
    elif form == "zip in a folder":
        write_files(path, {"all.zip": zipped(CLASS)})
    else:
        top, slash = "course/week 1/" * (form == "wrapped zip"), "\\" if form == "backslashes" else "/"
        path.write_bytes(zipped({top + name.replace("/", slash): text for name, text in CLASS.items()}))
    result = export(path)
    assert list(found(result).items()) == list(STUDENTS.items())
    assert result.left_out == ["index.html"]


def test_a_class_of_one_keeps_the_students_name(tmp_path, export):
    assert found(export(write_files(tmp_path / "a", {"ada/mine.py": AGENT}))) == {"ada": "mine.py"}
    assert found(export(write_files(tmp_path / "b", {"ada.zip": zipped({"x.py": AGENT})}))) == {"ada": "x.py"}


def test_names_that_a_file_system_confuses_get_a_page_each(tmp_path, export):
    path = write_files(tmp_path / "class", {"ADA/agent.py": AGENT, "ada.py": AGENT})
    assert list(found(export(path))) == ["ADA", "ada (2)"]


def test_the_rubric_and_the_marks_are_nobodys_submission(tmp_path, export):
    path = write_files(
        tmp_path / "class", {"ada.py": AGENT, "rubric.toml": "game = 2048", "marks/a.html": ""}
    )
    assert list(found(export(path, [path / "rubric.toml", path / "marks"]))) == ["ada"]


def test_accents_survive_a_zip_that_does_not_declare_utf8(tmp_path, export):
    (path := tmp_path / "class.zip").write_bytes(zipped({"ZoXX.py": AGENT}).replace(b"ZoXX", "Zoë".encode()))
    assert list(found(export(path))) == ["Zoë"]


@pytest.mark.parametrize("name", ["../out.py", "a/../../out.py", "..\\out.py", "{tmp}/out.py", "C:out.py"])
def test_no_entry_leaves_its_zip(tmp_path, export, name):
    data = zipped({"agent.py": AGENT, name.format(tmp=tmp_path): AGENT})
    (tmp_path / "class.zip").write_bytes(data)
    with pytest.raises(InputError, match="leads outside"):
        export(tmp_path / "class.zip")
    students = found(export(write_files(tmp_path / "class", {"ada.py": AGENT, "bob.zip": data})))
    assert students["ada"] == "ada.py" and "leads outside" in students["bob"]
    assert not list(tmp_path.rglob("*out.py"))


def test_a_link_in_a_zip_is_not_made(tmp_path):
    link = ZipInfo("link")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    with ZipFile(tmp_path / "a.zip", "w") as file:
        file.writestr(link, str(tmp_path))
        file.writestr("agent.py", AGENT)
    assert [path.name for path in archive.Unpacker(tmp_path).unpack(tmp_path / "a.zip").iterdir()] == [
        "agent.py"
    ]


def test_zips_are_bounded_each_and_together_before_they_are_unpacked(tmp_path, export, monkeypatch):
    monkeypatch.setattr(submissions, "MAX_SUBMISSION_BYTES", 2 * 2**20)
    monkeypatch.setattr(archive, "MAX_UNPACKED_BYTES", 2 * 2**20)
    sizes = {"ada.zip": 3 * 2**20, "bob.zip": 2**20, "cy.zip": 2**20}
    files = {name: zipped({"agent.py": "#" * size}, ZIP_DEFLATED) for name, size in sizes.items()}
    assert found(export(write_files(tmp_path / "class", files))) == {
        "ada": "ada.zip cannot be unpacked: it holds more than the limit of 2 MiB",
        "bob": "agent.py",
        "cy": "cy.zip cannot be unpacked: the class's zips hold more than 2 MiB together",
    }
    assert len(list((tmp_path / "scratch").rglob("agent.py"))) == 1


def test_copies_are_flagged_despite_comments_and_line_ends(tmp_path, export):
    with_helper = agent_source(top="import helper")
    files = {
        "ada.py": f'"""By Ada."""\n{AGENT}',
        "bob/agent.py": f'"""By Bob."""\n\n# Mine!\n{AGENT}'.replace("\n", "\r\n"),
        "cy.py": agent_source("return turn.actions[-1]"),
        **{f"{name}/agent.py": with_helper for name in ("di", "ed")},
        "di/helper.py": "DEPTH = 1",
        "ed/helper.py": "DEPTH = 2",
        **{f"{name}.toml": f'game = "2048"\ncommand = ["./{name}-bot"]' for name in ("flo", "gus", "hal")},
        "flo-bot": "\0same",
        "gus-bot": "\0same",
        "hal-bot": "\0other",
    }
    groups = identical_groups(export(write_files(tmp_path / "class", files)).submissions)
    assert groups == [["ada", "bob"], ["flo", "gus"]]
