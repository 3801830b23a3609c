import os

import pytest

from tests.support.postgresql import database_place, postgresql, postgresql_url  # noqa: F401
from tests.support.server import Server


@pytest.fixture(scope="session")
def shared_server(tmp_path_factory):
    flags = "--allow-origin", "https://School.example:443/"
    with Server(tmp_path_factory.mktemp("server"), *flags, env=os.environ) as server:
        yield server


@pytest.fixture
def arcade(shared_server):
    """One server for the tests that do it no harm. None of them may make it log a traceback."""
    before = len(shared_server.log)
    yield shared_server
    shared_server.close_sockets()
    assert "Traceback" not in shared_server.log[before:]


@pytest.fixture
def visitor(arcade):
    with arcade.visitor() as visitor:
        yield visitor
