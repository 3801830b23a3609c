import pytest

from ai.folders import saved_weights_folder
from ai.spec import choose, parse_spec
from games.errors import InputError


def test_a_spec_is_a_name_and_pairs():
    assert parse_spec("random") == ("random", {})
    assert parse_spec("minimax: depth = 2 ,weights=C:\\a=b") == (
        "minimax",
        {"depth": "2", "weights": "C:\\a=b"},
    )
    assert choose("2048", "minimax:depth=2").create().depth == 2


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("oracle", "2048 has no agent 'oracle'"),
        ("minimax:depth", "should be key=value"),
        ("minimax:depth=1,depth=2", "twice"),
        ("minimax:depth=0", "minimax.depth"),
        ("random:depth=1", "unknown name"),
        ("a" * 1001, "at most 1000"),
    ],
    ids=range(6),
)
def test_a_bad_spec_names_its_cause(spec, cause):
    with pytest.raises(InputError, match=cause):
        choose("2048", spec)


def test_only_a_command_line_can_name_a_weights_file(tmp_path):
    saved = saved_weights_folder(tmp_path, "snake", "q-learning") / "Zoë 1.npz"
    saved.parent.mkdir(parents=True)
    saved.touch()
    elsewhere = tmp_path / "elsewhere.npz"
    elsewhere.touch()

    def weights(name, **options):
        return choose("snake", f"q-learning:weights={name}", data=tmp_path, **options).values["weights"]

    assert weights("Zoë 1") == str(saved)
    assert weights(elsewhere, allow_files=True) == str(elsewhere)
    for name in (elsewhere, "../../../elsewhere"):
        with pytest.raises(InputError, match=r"not a name saved in the lab \(saved: Zoë 1\)"):
            weights(name)
