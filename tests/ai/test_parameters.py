import pytest

from ai.parameters import Tunable, describe_parameters, param, values_of
from games.errors import InputError


class Kettle(Tunable):
    cups: int = param(2, low=1, high=8, help="Cups to boil")
    heat: float = param(1, low=0, high=1)
    tea: str = param("green", choices=["green", "black"])
    whistle: bool = param(False)


def test_text_becomes_the_declared_types():
    kettle = Kettle(cups="3", heat="0.5", tea="black", whistle="true")
    assert values_of(kettle) == {"cups": 3, "heat": 0.5, "tea": "black", "whistle": True}
    assert Kettle().cups == 2


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"cups": 9}, "cups: should be less than or equal to 8"),
        ({"cups": "2.5"}, "cups: should be a valid integer"),
        ({"heat": "nan"}, "heat: should be a finite number"),
        ({"tea": "mint"}, "'green' or 'black'"),
        ({"milk": 1}, r"milk: unknown name \(known: cups, heat, tea, whistle\)"),
    ],
)
def test_a_bad_value_is_named(values, cause):
    with pytest.raises(InputError, match=cause):
        Kettle(**values)


def test_choices_may_be_numbers():
    class Timer(Tunable):
        minutes: int = param(3, choices=[3, 5])
        strength: float = param(1, choices=[0.5, 1])

    assert values_of(Timer(minutes="5", strength="1.0")) == {"minutes": 5, "strength": 1}
    for wrong, cause in (("4", "minutes: should be 3 or 5"), ("soon", "minutes: should be a valid integer")):
        with pytest.raises(InputError, match=cause):
            Timer(minutes=wrong)


def test_a_subclass_may_change_a_default_and_keep_the_bounds():
    class Urn(Kettle):
        cups = 8

    assert describe_parameters(Urn)[0] == {
        "name": "cups",
        "type": "int",
        "default": 8,
        "low": 1,
        "high": 8,
        "help": "Cups to boil",
    }
    assert Kettle().cups == 2


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["json", "copy", "schema", "model_config", "model_size", "_hidden"])
def test_a_parameter_may_have_a_name_that_pydantic_uses(name):
    tunable = type("Odd", (Tunable,), {name: param(1, low=0, high=5)})
    assert getattr(tunable(**{name: "4"}), name) == 4
