"""The memory limit on a user's agent. It guards against accidents and is no sandbox."""

import sys
from contextlib import suppress

MEMORY_LIMIT_BYTES = 2 * 2**30


def limit_memory() -> None:
    """Makes allocations past the limit raise MemoryError in this process. Only Linux enforces it."""
    if sys.platform != "win32":
        import resource

        # Data rather than address space, of which numerical libraries reserve far more than they use.
        for kind, limit in ((resource.RLIMIT_DATA, MEMORY_LIMIT_BYTES), (resource.RLIMIT_CORE, 0)):
            with suppress(OSError, ValueError):  # The system has set a lower limit, or has none to set.
                resource.setrlimit(kind, (limit, limit))
