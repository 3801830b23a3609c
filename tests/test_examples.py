from importlib import import_module

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.damage import JSON_VALUES


def test_the_quick_profile_draws_the_same_examples_whatever_has_been_imported(tmp_path, monkeypatch):
    drawn = []

    @settings(settings.get_profile("quick"))
    @given(JSON_VALUES, st.integers(), st.text())
    def draw(document, number, text):
        drawn.append(repr([document, number, text]))

    draw()
    earlier, drawn[:] = drawn.copy(), []
    constants = [(number, f"word {number}") for number in range(7000, 7100)]
    (tmp_path / "new_constants.py").write_text(f"CONSTANTS = {constants}")
    monkeypatch.syspath_prepend(tmp_path)
    import_module("new_constants")
    draw()
    assert drawn == earlier
    assert len(set(drawn)) > 50
