import os
import sys
from unittest.mock import patch

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "quick",
    max_examples=60,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=HealthCheck,
)
settings.register_profile("long", settings.get_profile("quick"), max_examples=1000, derandomize=False)
settings.load_profile("quick")  # `--hypothesis-profile=long` draws more examples, and new ones each time.


@pytest.fixture(scope="session", autouse=True)
def _own_data_folder(tmp_path_factory):
    """No test may touch the games and scores of whoever runs it."""
    with pytest.MonkeyPatch.context() as environment:
        environment.setenv("PENTACADE_DATA", str(tmp_path_factory.mktemp("data")))
        yield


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
