"""Berkeley's mazes and traces, which the project may measure against but not ship."""

import os
from pathlib import Path

import pytest

_FOLDER = os.environ.get("PENTACADE_BERKELEY")

needs_berkeley = pytest.mark.skipif(not _FOLDER, reason="PENTACADE_BERKELEY does not name Berkeley's data")


def berkeley_files(pattern):
    return sorted(Path(_FOLDER).glob(pattern))
