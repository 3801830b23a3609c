import io
import json
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ai.training.weights import Header, load_weights, save_weights
from games.errors import InputError
from tests.support.damage import damaged_bytes

HEADER = Header(game="snake", agent="q-learning", steps=7)
TABLE = np.arange(12.0).reshape(4, 3)


@pytest.fixture
def path(tmp_path):
    save_weights(tmp_path / "good.npz", HEADER, {"table": TABLE})
    return tmp_path / "good.npz"


def load(path):
    return load_weights(path, "snake", "q-learning")


def header_array(**changes):
    return np.frombuffer(json.dumps({**HEADER.model_dump(), **changes}).encode(), np.uint8)


def test_weights_survive_the_file(path):
    weights = load(path)
    assert weights.header == HEADER
    assert np.array_equal(weights.array("table", np.float64, (None, 3)), TABLE)


@pytest.mark.parametrize(
    ("name", "dtype", "shape"),
    [("other", np.float64, (4, 3)), ("table", np.float32, (4, 3)), ("table", np.float64, (4, 4))],
)
def test_an_array_of_the_wrong_kind_never_reaches_a_kernel(path, name, dtype, shape):
    with pytest.raises(InputError, match=f"damaged.*{name}"):
        load(path).array(name, dtype, shape)


def test_values_that_are_not_finite_are_refused(path):
    save_weights(path, HEADER, {"table": np.array([np.nan])})
    with pytest.raises(InputError, match="not finite"):
        load(path).array("table", np.float64, (1,))


@pytest.mark.parametrize(
    ("arrays", "cause"),
    [
        ({"table": TABLE}, "not a Pentacade weights file"),
        ({"header": header_array(version=3, novelty=1)}, "newer version"),
        ({"header": header_array(game="tetris")}, "for tetris q-learning, not for snake"),
        ({"header": header_array(), "table": np.array([{}], dtype=object)}, "damaged.*allow_pickle"),
    ],
)
def test_a_wrong_file_names_its_cause(path, arrays, cause):
    np.savez(path, **arrays)
    with pytest.raises(InputError, match=cause):
        load(path)


def test_an_array_cannot_claim_more_memory_than_it_has_bytes(path):
    claim = io.BytesIO()
    np.lib.format.write_array_header_1_0(claim, {"descr": "<f8", "fortran_order": False, "shape": (10**12,)})
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("huge.npy", claim.getvalue())
    with pytest.raises(InputError, match="shorter than it claims"):
        load(path)


@given(data=st.data())
def test_a_damaged_file_is_refused_or_whole(tmp_path_factory, data):
    path = tmp_path_factory.mktemp("weights") / "damaged.npz"
    save_weights(path, HEADER, {"table": TABLE}, compress=data.draw(st.booleans()))
    path.write_bytes(data.draw(damaged_bytes(path.read_bytes())))
    try:
        table = load(path).array("table", np.float64, (4, 3))
    except InputError:
        return
    assert np.array_equal(table, TABLE)
