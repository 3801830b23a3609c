"""A Reader stays signed up with the hub between reads, which must never reach another socket or thread."""

import subprocess
import sys

import pytest

from tests.support.command import ROOT

# Each runs in a process of its own, to keep a hub out of the tests'.
_OPENING = """
import gc, socket
from server import runtime
from server.runtime import eventlet

listener = runtime.listen("127.0.0.1", 0)
peer, next_peer = (socket.create_connection(listener.getsockname()) for _ in range(2))
connection = listener.accept()[0]
reader = runtime.Reader(connection, 100)
peer.sendall(b"a")
assert reader.recv(1) == b"a"
"""
_NEXT_READER = """
gc.collect()
next_connection = listener.accept()[0]
following = runtime.Reader(next_connection, 100)
following.timeout = 60
eventlet.spawn_after(0.02, next_peer.sendall, b"b")
assert following.recv(1) == b"b"
"""
_ENDINGS = {
    "dropped": "del connection, reader",
    "closed": "connection.close()",
    "stopped too late": "connection.close(); reader.stop()",
    "killed": """
thread = eventlet.spawn(reader.recv, 1)
runtime.sleep()
thread.kill()
del connection, reader, thread
""",
    "timed out": """
reader.timeout = 0.01
try:
    reader.recv(1)
except TimeoutError:
    connection.close()
""",
    "closed under a waiter": """
errors = []
def read():
    try:
        reader.recv(1)
    except OSError as error:
        errors.append(error)
runtime.spawn(read)
runtime.sleep()
connection.close()
""",
}


@pytest.mark.parametrize("ending", _ENDINGS)
def test_however_a_reader_ends_the_next_socket_is_left_alone(ending):
    script = _OPENING + _ENDINGS[ending] + _NEXT_READER
    if "errors" in script:
        script += "assert errors"
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True, check=False
    )
    assert (done.returncode, done.stderr) == (0, "")
