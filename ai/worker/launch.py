"""Starts one of the arcade's modules in a Python process of its own."""

import os
import subprocess
import sys
from collections.abc import Mapping
from typing import Any

from ai.folders import CODE_FOLDER

_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}
"""Unless the user asks for more: there is already a process for each core."""


def launch(
    module: str, *arguments: str, environment: Mapping[str, str], low_priority: bool = False, **options: Any
) -> subprocess.Popen[bytes]:
    """`environment` adds to this process's own, and `options` go to Popen.

    `low_priority` is for Windows. Elsewhere a process lowers its own.
    """
    search_path = os.pathsep.join(filter(None, [str(CODE_FOLDER), os.environ.get("PYTHONPATH")]))
    # A group of its own spares it Ctrl-C, and lets whatever it starts be stopped with it.
    if sys.platform == "win32":
        priority = subprocess.BELOW_NORMAL_PRIORITY_CLASS if low_priority else 0
        options["creationflags"] = subprocess.CREATE_NEW_PROCESS_GROUP | priority
    else:
        options["process_group"] = 0
    return subprocess.Popen(
        # With -P, a `random.py` in the working folder hides nothing.
        [sys.executable, "-P", "-m", module, *arguments],
        env={**_ONE_THREAD, **os.environ, **environment, "PYTHONPATH": search_path},
        **options,
    )
