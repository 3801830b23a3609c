"""What one game of an outside agent may use."""

MOVE_SECONDS = 10.0
LOAD_SECONDS = 20.0
"""For running a file and its `prepare`."""
START_SECONDS = 5.0
"""Added to the limit on a program's first answer, since it cannot say when it has started."""
THINK_SECONDS = 0.05
"""What a Tetris bot is given for each piece, unless its file says otherwise."""
MAX_THINK_SECONDS = 5.0
END_SECONDS = 1.0
"""For tidying up once its game is over."""

MEMORY_BYTES = 2 * 2**30
DISK_BYTES = 256 * 2**20
MAX_THREADS = 256
"""In all its processes together."""

MAX_REPLY_BYTES = 4 * 2**20
FLOOD_BYTES = 2**20
"""Printing more than this is a fault, though the game goes on."""
KEPT_OUTPUT_CHARACTERS = 2000


def in_mebibytes(size: int) -> str:
    return f"{size // 2**20:,} MiB"
