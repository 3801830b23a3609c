"""Positions as people have them."""

import json
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ai.analysis.board import MAX_PASTE_CHARACTERS, analysis_board_of
from ai.analysis.grid_text import CellError
from ai.position_text import draw_position
from games.errors import InputError
from games.match import advance, opening
from games.registry import MODULES, rules
from tests.support.examples import examples

TILES = [[2, 0, 8, 16], [0, 0, 0, 0], [0, 1024, 4, 0], [4, 0, 0, 2]]
ROWS = "2 0 8 16\n0 0 0 0\n0 1024 4 0\n4 0 0 2"
WELL = ["#.........", "###..#####"]
# The example of py-fumen-py's README, and a quiz.
FUMEN = "v115@9gQ4EeAtBewhR4CeBtBewhg0Q4CeAtglRpwhi0Aeil?RpwhJeAgWSANxiSASowNE1oo2AzyBUAT5AAA"
QUIZ = "v115@RhA8IeC8BeE8JeAgWYAFLDmClcJSAVzbSAVG88AYe8?8A5tytC"
MAZE = "%%%%%%\n%P..G%\n%%%%%%"
SNAKE = ". . . . .\n. o o H *\n. o . . .\n. . . . ."
NINE_BOARDS = "\n".join(
    ["...|...|..."] * 3 + ["---+---+---", "...|...|..O", "...|.X.|..."] + ["...|...|..."] * 4
)

READ = [
    *(("2048", ROWS.replace(" ", separator), {"board": TILES}) for separator in (*" ,;\t|:&/", " , ")),
    ("2048", f"\ufeff\r\n{ROWS}\r\n".replace("\n", "\r\n").replace(" 0", " ."), {"board": TILES}),
    ("2048", ROWS.replace("\n", " "), {"board": TILES}),
    ("2048", ROWS.replace(" ", ",").replace("1024", '"1,024"'), {"board": TILES}),
    ("2048", ROWS.replace("\n", "/"), {"board": TILES}),
    ("2048", json.dumps(TILES), {"board": TILES}),
    ("2048", json.dumps(TILES, indent=2), {"board": TILES}),
    ("2048", json.dumps({"position": {"board": TILES}}), {"board": TILES}),
    ("2048", "2\t\t8\t16\n\t\t\t\n\t1,024\t4\t\n4\t\t\t2", {"board": TILES}),
    ("2048", "|2| |8|16|\n|--|--|--|--|\n| | | | |\n| |1024|4| |\n|4| | |2|", {"board": TILES}),
    ("2048", f"Score: 1,200  Best: 9\n```\n{ROWS}\n```", {"board": TILES, "score": 1200}),
    ("tictactoe", "x.o\n.X.\n...", {"cells": "X_O_X____", "player": "O"}),
    ("tictactoe", "X | | O\n---------\n | X | \n---------\n | | ", {"cells": "X_O_X____"}),
    ("tictactoe", "X-O\n-X-\n---", {"cells": "X_O_X____"}),
    ("tictactoe", "X O\n X \n...", {"cells": "X_O_X____"}),
    ("tictactoe", "X_O______\nTo move: o", {"cells": "X_O______", "player": "O"}),
    ("ultimate", f"{NINE_BOARDS}\nboard: 2", {"cells": f"{'_' * 40}X{'_' * 6}O{'_' * 33}", "board": 2}),
    ("tetris", "#_________\nxxx  xxxxx\n----------\npiece: s", {"rows": WELL, "piece": "S"}),
    (
        "tetris",
        "1,0,0,0,0,0,0,0,0,0\n1,1,1,0,0,1,1,1,1,1\nnext: I, O\nhold: L",
        {"rows": WELL, "queue": "IO"},
    ),
    (
        "tetris",
        f"https://fumen.zui.jp/?{FUMEN}#english.js",
        {"rows": ["S.....Z..I", "SS...ZZ..I", "JS...ZLOOI", "JJJ.LLLOOI"]},
    ),
    ("tetris", QUIZ, {"rows": WELL, "piece": "T", "queue": "IOS", "hold": "L"}),
    ("snake", SNAKE, {"body": [[1, 3], [1, 2], [1, 1], [2, 1]], "apple": [1, 4], "width": 5}),
    ("snake", "H<..\n>^..\n....\n...*", {"body": [[0, 0], [0, 1], [1, 1], [1, 0]]}),
    ("pacman", MAZE, {"rules": "classroom", "pacman": [1, 1]}),
    ("pacman", "%%%%%%\n P..G \n%%%%%%", {"rules": "arcade"}),
]

POINTED_AT = [
    ("2048", ROWS.replace("1024", "1000"), (2, 1), "'1000' is not a tile"),
    ("2048", ROWS.replace("16", "-16"), (0, 3), "not a tile"),
    ("2048", ROWS.replace("0 1024", "1024"), (2, 3), "should have 4 cells, not 3"),
    ("2048", "2,,8,16\n,,,\n,1024,4,\n4,,,2\n,,,", (4, 0), "4 rows, not 5"),
    ("tictactoe", "X?O\n...\n...", (0, 1), "unknown mark"),
    ("tictactoe", "XX.\n..X\n...", (1, 2), "cannot have taken turns"),
    ("tictactoe", "XXX\nOOO\n...", (1, 0), "X has three too"),
    ("tetris", "##########\n#.........", (0, 1), "row 1, column 1: this row is full"),
    ("snake", "Ho..\noo..\n....\n...*", (1, 0), "two ways"),
    ("snake", "Ho..\n....\n..o.\n...*", (2, 2), "not joined"),
    ("snake", "Hoo.\n.o..\n....\n...*", (0, 1), "branches"),
    ("snake", "H" + "o" * 59 + ("\n" + "o" * 60) * 58 + "\n" + "." * 59 + "*", None, "each pointing towards"),
    ("pacman", json.dumps({"maze": ["%%%%%%", "%P.%.%", "%%%%%%"]}), (1, 4), "cannot be reached"),
]


def read(game, text):
    state, doubt = analysis_board_of(game).read(text)
    return rules(game).position(state), doubt


@pytest.mark.parametrize(("game", "text", "expected"), READ)
def test_a_position_is_read_as_it_was_meant(game, text, expected):
    position, _ = read(game, text)
    assert {name: position[name] for name in expected} == expected


@pytest.mark.parametrize(("game", "text", "cell", "message"), POINTED_AT, ids=lambda value: str(value)[:20])
def test_an_impossible_or_ambiguous_one_is_refused_at_its_cell(game, text, cell, message):
    with pytest.raises(CellError, match=message) as refusal:
        read(game, text)
    assert cell in (None, refusal.value.at)


@pytest.mark.parametrize(
    ("game", "text", "message"),
    [
        ("pacman", MAZE.replace("..", ".x"), "line 2, column 4: unknown mark"),
        ("ultimate", "X" + "." * 80, "by rows or by boards"),
        ("tetris", FUMEN[:20], "fumen is damaged"),
        ("2048", '{"board": [[2', "not valid JSON"),
        ("2048", "2 " * MAX_PASTE_CHARACTERS, "longer than the limit"),
    ],
    ids=lambda value: value[:20],
)
def test_a_refusal_names_its_cause(game, text, message):
    with pytest.raises(InputError, match=message):
        read(game, text)


def test_what_had_to_be_guessed_is_said():
    assert "no piece" in read("tetris", FUMEN)[1]
    assert "which board" in read("ultimate", NINE_BOARDS)[1]
    assert read("tetris", QUIZ)[1] is None


def played(game, moves=4):
    game_rules, rng = rules(game), Random(1)
    state = opening(game_rules, 1)
    for _ in range(moves):
        state = advance(game_rules, state, rng.choice(game_rules.actions(state)), 1)
    return state


@pytest.mark.parametrize("game", MODULES)
def test_our_own_json_comes_back_whole(game):
    state = played(game)
    assert analysis_board_of(game).read(json.dumps(rules(game).position(state))) == (state, None)


@pytest.mark.parametrize("game", ["2048", "tictactoe", "ultimate", "snake"])
def test_so_does_what_the_debug_command_prints(game):
    state = played(game)
    assert analysis_board_of(game).read(draw_position(rules(game), state))[0] == state


@examples(8)
@given(st.randoms(use_true_random=True))
def test_mangled_text_is_read_or_refused_and_nothing_else(rng):
    samples = [case[:2] for case in READ + POINTED_AT if len(case[1]) < 500]
    samples += [(game, json.dumps(rules(game).position(played(game)))) for game in MODULES]
    scraps = [
        *' \n\t,;|/:=[]{}"-+.0XOH^%Pé\0',
        "score: ",
        "rules=[]",
        "null",
        "9" * 30,
        "v115@",
        "queue: {}",
        "\nhold: 1",
    ]
    outcomes = set()
    for _ in range(500):
        game, text = rng.choice(samples)
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(text) + 1)
            scrap = rng.choice([*scraps, text[at // 2 : at], rng.choice(text or "."), ""])
            text = text[:at] + scrap + text[at + rng.choice([0, 1, 1, 9]) :]
        try:
            read(game if rng.random() < 0.9 else rng.choice(list(MODULES)), text)
            outcomes.add("read")
        except InputError:
            outcomes.add("refused")
    assert outcomes == {"read", "refused"}
