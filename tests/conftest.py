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
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def _own_data_folder(tmp_path_factory):
    """No test may touch the games and scores of whoever runs it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PENTACADE_DATA", str(tmp_path_factory.mktemp("data")))
        yield
