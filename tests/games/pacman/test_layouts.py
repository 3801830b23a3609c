from pathlib import Path
from random import Random

import pytest

from games.errors import InputError
from games.pacman.layouts import MAX_FILE_BYTES
from tests.support.pacman import RULES, start

SAMPLE = (Path(__file__).parents[2] / "samples" / "mazes" / "tunnel.lay").read_text()
CLEAN = "%%%%%%\n%P.oG%\n%.%%.%\n%....%\n%%%%%%\n"


def load(text, rules="classroom"):
    return RULES.start_from_file(text if isinstance(text, bytes) else text.encode(), Random(0), rules=rules)


SAVED_AS = {
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16 without a BOM": lambda text: text.encode("utf-16-be"),
    "indented": lambda text: "\t  " + text.replace("\n", "\n\t  "),
    "trailing spaces": lambda text: text.replace("\n", "   \n"),
    "trimmed": lambda text: "\n".join(line.rstrip() for line in text.splitlines()),
    "blank lines": lambda text: "\n" + " " * 40 + "\n" + text.replace("\n", "\n\n") + " \n",
    "lower case": str.lower,
    "upper case": str.upper,
    "excess wall": lambda text: text.rstrip() + "%%",
}


@pytest.mark.parametrize("way", SAVED_AS)
@pytest.mark.parametrize(("text", "rules"), [(CLEAN, "classroom"), (SAMPLE, "arcade")])
def test_a_maze_reads_the_same_however_it_was_saved(way, text, rules):
    assert load(SAVED_AS[way](text), rules).maze == tuple(text.splitlines())


def test_a_row_of_spaces_is_a_corridor_under_arcade_rules():
    assert load("%%%%%\n%P..%\n     \n%%%%%", "arcade").board.exits[2, 0]["left"] == (2, 4)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n\n  %%%%\n  %P#%\n  %%%%", "line 4, column 5: unknown mark '#'"),
        ("%%%%%\n%P.%\n%%%%%", "line 2, column 5: the row is too short"),
        ("%%%%%\n .P. \n%%%%%", "too short.*a tunnel needs rules=arcade"),
        ("%%%%\n%P.%.\n%%%%", "line 2, column 5: the row is too long"),
        ("%% %\n%P.%\n%%%%", "line 1, column 3: a gap in the border"),
        ("%%%%\n.P..\n%%%%", "line 2, column 1: a gap in the border"),
        ("%%%%\n%..%\n%%%%", "line 1, column 1: the maze has no P"),
        ("%%%%%\n%P.P%\n%%%%%", "line 2, column 4: a second P"),
        ("%%%%%%\n%P.%G%\n%%%%%%", "line 2, column 5: this ghost is walled in"),
        ("%%%%\n%Po%\n%%%%", "lines 1 to 3: there are no pellets"),
        ("%%%%%%\n%P.%.%\n%%%%%%", "line 2, column 5: this pellet cannot be reached"),
        ("%%%%%%\n%P.-G%\n%%%%%%", "line 2, column 4: a door .* needs rules=arcade"),
        (" \n\n", "the maze is empty"),
        (b"\x89PNG\xff", "not UTF-8"),
        ("%" * 65, "line 1, column 65: .* at most 64 columns"),
        ("%\n" * 65, "line 65, column 1: .* at most 64 rows"),
        ("%" * 64 + ("\n%" + "." * 62 + "%") * 30, "line 27, column 52: .* at most 1,600 cells"),
        (" " * (MAX_FILE_BYTES + 1), "larger than the limit"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_faulty_maze_is_refused_with_its_place(text, message):
    with pytest.raises(InputError, match=message):
        load(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("%%%%\n P.%\n%%%%", "line 2, column 1: a gap in the border; a tunnel needs"),
        ("%%%%%%\n%P.%o%\n%%%%%%", "line 2, column 5: this capsule cannot be reached"),
        ("%%%%%%\n%P.-.%\n%%%%%%", "line 2, column 5: this pellet cannot be reached"),
        ("%%%%%%%\n%P.%G %\n%%%%%%%", "line 2, column 5: this ghost is walled in"),
    ],
)
def test_faults_under_arcade_rules(text, message):
    with pytest.raises(InputError, match=message):
        load(text, "arcade")


@pytest.mark.parametrize("rules", ["classroom", "arcade"])
@pytest.mark.parametrize(
    ("layout", "width", "height", "ghosts"),
    [("small", 20, 7, 2), ("medium", 20, 11, 2), ("large", 28, 27, 4), ("arcade", 29, 30, 4)],
)
def test_every_built_in_maze_serves_both_rule_sets(rules, layout, width, height, ghosts):
    state = start(rules=rules, layout=layout)
    assert (state.board.width, state.board.height, len(state.ghosts)) == (width, height, ghosts)
    assert RULES.parse(RULES.position(state)) == state
    assert RULES.settings(state)["layout"] == layout
    assert start(**RULES.settings(state)) == state


def test_the_layout_follows_the_rules():
    assert start() == start(rules="classroom", layout="medium")
    assert start(rules="arcade") == start(rules="arcade", layout="arcade")


def test_ghost_count_is_a_cap():
    assert [len(start(layout="large", ghost_count=count).ghosts) for count in (0, 3, 6)] == [0, 3, 4]
