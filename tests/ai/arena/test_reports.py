import csv
import io
import re
from pathlib import Path

import pytest

from ai.arena.plan import Conditions, Plan
from ai.arena.plots import Axis, plots
from ai.arena.report import to_html, to_html_body
from ai.arena.results import Results
from ai.arena.rows import Row
from ai.arena.spreadsheet import to_csv
from ai.arena.terminal import show
from ai.runtime.entrant import Entrant

HOSTILE = '=1+1,"é" <script>[/bold]:smile:\x1b[2J'


def document(scores, **notes):
    agents = [Entrant(label=label, kind="built-in", source="random") for label in scores]
    games = max(map(len, scores.values()))
    plan = Plan(conditions=Conditions(game="2048", settings={}), agents=agents, games=games)
    results = Results(plan)
    for played, values in zip(results.played, scores.values(), strict=True):
        for slot, score in zip(plan.slots(), values, strict=False):
            fields = {"outcome": "loss", "moves": 9, "ms_per_move": 1, "stats": {"max_tile": 8}, **notes}
            played[slot] = Row(seed=slot.seed, score=score, **fields)
    return results.document()


@pytest.fixture(scope="module")
def hostile():
    fault = {"kind": "crash", "message": f" @{HOSTILE}", "traceback": HOSTILE}
    return document({HOSTILE: [-5, 7], "plain": [1, 2]}, outcome="crash", fault=fault)


def test_text_never_becomes_a_formula_and_numbers_stay_numbers(hostile):
    first, *_ = csv.DictReader(io.StringIO(to_csv(hostile).decode("utf-8-sig")))
    assert (first["agent"], first["message"]) == (f"'{HOSTILE}", f"' @{HOSTILE}")
    assert (first["score_at_fault"], first["max_tile"], first["fault"]) == ("-5", "8", "crash")


def test_the_report_escapes_text_and_needs_no_other_file(hostile):
    html = to_html(hostile).decode()
    assert "&lt;script&gt;" in html and "<svg" in html
    assert not re.search(r"<script|src=|url\(|@import|href=\"(?!data:)", html)


def test_the_terminal_shows_text_as_it_is(hostile, capsys):
    show(hostile)
    shown = capsys.readouterr().out
    assert "<script>[/bold]:smile:" in shown and "\x1b" not in shown
    assert "(2 games, first on seed 1)" in shown


@pytest.mark.parametrize("scores", [{"a": [5]}, {"a": [0, 0], "b": [0, 0]}, {"a": [1, 2], "b": []}])
def test_scant_results_still_make_a_report(scores):
    html = to_html(document(scores)).decode()
    assert "<rect" in html and not re.search(r"\b(nan|inf|None)\b", html)


def test_a_histogram_stands_where_the_scores_are():
    (strip,) = plots(document({"a": [0, 0, 0, 100]}))[0].strips
    assert [(round(bar.left + bar.width / 2), bar.height) for bar in strip.bars] == [(4, 1), (96, 1 / 3)]
    assert strip.centre == 27


def test_axes_have_round_ticks_and_turn_logarithmic_for_agents_far_apart():
    assert [text for _, text in Axis(-450, 1700).ticks()] == ["0", "500", "1k", "1.5k"]
    ticks = plots(document({"a": [900, 1100], "b": [250_000, 350_000]}))[0].ticks
    assert [text for _, text in ticks] == ["1k", "10k", "100k"]


def test_the_first_table_gives_ranks_which_equals_share():
    html = to_html_body(document({"low": [1, 2], "high": [8, 9], "also low": [2, 1]}))
    rows = re.findall(r'<tr><td>(\d+)</td><th scope="row">(.*?)</th>', html)
    assert rows[:3] == [("1", "high"), ("2", "low"), ("2", "also low")]


@pytest.mark.parametrize(
    ("replay", "folder", "address"),
    [
        ("kept #1/é.json", Path("out"), "../kept%20%231/%C3%A9.json"),
        ("javascript:x", Path(), "javascript%3Ax"),
        ("/replay/abc", None, "/replay/abc"),
    ],
)
def test_a_replay_is_linked_from_where_the_report_lies(replay, folder, address):
    assert (
        f'<a href="{address}">Seed 1, score 5</a>'
        in to_html(document({"a": [5]}, replay=replay), folder).decode()
    )


def test_the_report_names_the_start():
    named = {**document({"a": [5]}), "start": {"board": []}, "start_name": "<exam>.lay"}
    assert "from &lt;exam&gt;.lay" in to_html_body(named)
