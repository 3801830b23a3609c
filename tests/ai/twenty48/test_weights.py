import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from ai.training.weights import Header, load_weights, save_weights
from ai.twenty48 import packing, unpacked
from ai.twenty48.kernels.network import UNIT, WEIGHTS
from games.errors import InputError

SAMPLES = Path(__file__).parents[2] / "samples" / "weights"
HEADER = Header(game="2048", agent="champion")
PLACES = [0, 12_345, 2**24, WEIGHTS - 1]
UNITS = [1, -200, 32767, -32768]


@pytest.fixture(scope="module")
def arrays():
    weights, usage = np.zeros((2, WEIGHTS), np.float32)
    weights[PLACES], usage[PLACES] = [UNIT, -200 * UNIT, 1e9, -1e9], 1000
    return packing.pack_weights(weights, usage)


@pytest.fixture
def path(tmp_path, arrays):
    save_weights(tmp_path / "weights.npz", HEADER, arrays, compress=False)
    return tmp_path / "weights.npz"


@pytest.fixture
def copies(tmp_path, monkeypatch):
    monkeypatch.setattr(unpacked, "cache_folder", lambda: tmp_path / "cache")
    yield tmp_path / "cache" / "2048"
    unpacked._load_tables.cache_clear()
    for copy in (tmp_path / "cache" / "2048").glob("*.int16"):
        copy.unlink()  # pytest keeps its folders, and these files are large.


def load_afresh(path):
    unpacked._load_tables.cache_clear()
    tables = unpacked.load_tables(path)
    assert (tables[-1, PLACES].tolist(), np.count_nonzero(tables)) == (UNITS, len(UNITS))
    return tables


@pytest.mark.parametrize(("version", "networks"), [(1, 1), (2, 2)])
def test_a_file_of_each_version_still_opens(copies, version, networks):
    assert len(load_afresh(SAMPLES / f"2048-champion-v{version}.npz")) == networks


def test_a_copy_of_two_networks_that_is_cut_in_half_does_not_pass_for_one(copies):
    load_afresh(SAMPLES / "2048-champion-v2.npz")
    unpacked._load_tables.cache_clear()
    (copy,) = copies.iterdir()
    os.truncate(copy, 2 * WEIGHTS)
    assert len(load_afresh(SAMPLES / "2048-champion-v2.npz")) == 2


def test_a_tight_limit_is_met_by_rounding_the_least_used_weights_most(monkeypatch, tmp_path):
    rng = np.random.default_rng(0)
    weights, usage = np.zeros((2, WEIGHTS), np.float32)
    busy, rare = slice(0, 4_000_000, 4000), slice(1, 4_000_000, 40)
    weights[busy], usage[busy] = rng.normal(0, 3000, 1000), 1e10
    weights[rare], usage[rare] = rng.normal(0, 300, 100_000), 1e3
    monkeypatch.setattr(packing, "MAX_PACKED_BYTES", 60_000)
    save_weights(tmp_path / "small.npz", HEADER, packing.pack_weights(weights, usage))

    assert (tmp_path / "small.npz").stat().st_size < 62_000
    first_pattern = next(packing.unpack_weights(load_weights(tmp_path / "small.npz", "2048", "champion")))
    errors = abs(first_pattern * float(UNIT) - weights[: len(first_pattern)])
    assert errors[busy].max() <= UNIT / 2 < errors[rare].mean()


def test_racers_leave_one_whole_copy_which_later_starts_map(path, copies, monkeypatch):
    with ThreadPoolExecutor() as pool:
        list(pool.map(load_afresh, [path] * 2))
    assert [copy.stat().st_size for copy in copies.iterdir()] == [2 * WEIGHTS]
    monkeypatch.delattr(unpacked, "unpack_weights")
    assert isinstance(load_afresh(path).base, np.memmap)


def test_an_interrupted_start_and_a_cut_copy_are_mended(path, copies, monkeypatch):
    def interrupted(_packed):
        yield np.ones(100, np.int16)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(unpacked, "unpack_weights", interrupted)
        load_afresh(path)
    assert not list(copies.iterdir())

    load_afresh(path)
    unpacked._load_tables.cache_clear()
    (copy,) = copies.iterdir()
    os.truncate(copy, 1000)
    load_afresh(path)


def test_old_copies_and_abandoned_files_make_way(path, copies):
    copies.mkdir(parents=True)
    for age, name in enumerate(["a.int16", "b.int16", "c.int16", ".killed.partial"]):
        (copies / name).touch()
        os.utime(copies / name, (1000 - age, 1000 - age))
    (copies / ".busy.partial").touch()
    load_afresh(path)
    assert {file.name for file in copies.iterdir() if not file.stat().st_size} == {
        "a.int16",
        "b.int16",
        ".busy.partial",
    }


def test_it_plays_from_memory_where_the_cache_cannot_be_written(path, copies):
    copies.parent.write_text("a file in the folder's place")
    assert not load_afresh(path).flags.writeable


@pytest.mark.parametrize(
    ("spoilt", "message"),
    [
        ({"high": np.zeros(3, np.int8), "low": np.zeros(3, np.int8)}, "as many weights as it marks"),
        ({"low": np.zeros(3, np.int8)}, "'low' is int8"),
        ({"present": np.zeros(10, np.uint8)}, "neither one network nor two"),
    ],
)
def test_a_damaged_file_is_refused_and_leaves_no_copy(tmp_path, arrays, copies, spoilt, message):
    save_weights(tmp_path / "bad.npz", HEADER, {**arrays, **spoilt}, compress=False)
    with pytest.raises(InputError, match=message):
        unpacked.load_tables(tmp_path / "bad.npz")
    assert not list(copies.glob("*"))
