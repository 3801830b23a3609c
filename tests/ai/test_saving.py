import os

import pytest

from ai.atomic import atomic_write
from ai.saving import check_writable, save
from games.errors import InputError

posix_only = pytest.mark.skipif(os.name == "nt", reason="needs links and named pipes")


def test_an_interrupted_write_leaves_the_earlier_file(tmp_path):
    path = tmp_path / "kept"
    save(path, b"whole")
    with pytest.raises(KeyboardInterrupt), atomic_write(path) as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert path.read_bytes() == b"whole"
    assert list(tmp_path.iterdir()) == [path]


@posix_only
def test_a_link_is_written_through(tmp_path):
    link, target = tmp_path / "link", tmp_path / "target"
    link.symlink_to(target)
    save(link, b"new")
    assert link.is_symlink() and target.read_bytes() == b"new"


@posix_only
def test_a_pipe_is_not_taken_for_a_file(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(InputError, match="not an ordinary file"):
        check_writable(tmp_path / "pipe")
