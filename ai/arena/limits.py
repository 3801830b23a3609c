"""A bench's defaults and bounds, apart so that a command's help and the server can read them cheaply."""

DEFAULT_GAMES = 20
DEFAULT_OPPONENT = "random"
MAX_GAMES = 100_000
MAX_JOBS = 256
MAX_MOVE_SECONDS = 86_400
MAX_START_BYTES = 2**20
