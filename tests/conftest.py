import gc
import os
import sys
from unittest.mock import patch

import pytest

from tests.support.examples import register_profiles

register_profiles()
gc.set_threshold(50_000)


def pytest_collection_modifyitems(items):
    """The rules' tests are quick and go last, so that no core waits at the end for another's long file."""
    items.sort(key=lambda item: item.nodeid.startswith("tests/games/"))


@pytest.fixture(scope="session", autouse=True)
def _own_data_folder(tmp_path_factory):
    """No test may touch the games and scores of whoever runs it."""
    with pytest.MonkeyPatch.context() as environment:
        environment.setenv("PENTACADE_DATA", str(tmp_path_factory.mktemp("data")))
        yield


@pytest.fixture(scope="module", autouse=True)
def _small_heap():
    """Or each full collection, as statsmodels makes in every correction, would walk all earlier imports."""
    gc.collect()
    gc.freeze()


@pytest.fixture
def forget_agent_files(monkeypatch):
    """Undoes what loading a user's file does to this process."""
    for name in ("path", "path_hooks", "path_importer_cache"):
        monkeypatch.setattr(sys, name, getattr(sys, name).copy())
    with patch.dict(os.environ):
        yield
    for name, module in list(sys.modules.items()):
        if type(getattr(module, "__loader__", None)).__module__ == "ai.runtime.loader":
            del sys.modules[name]
