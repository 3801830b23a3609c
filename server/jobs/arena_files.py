"""The names of a run's files. Its worker writes them in a folder, from which the server stores them."""

FORMATS = ("json", "csv", "html")
REPLAY_PREFIX = "arena-"


def results(kind: str, with_output: bool) -> str:
    """Returns a download's name. One copy has what the agents printed and raised, and one has not."""
    return f"{'owner' if with_output else 'shared'}/results.{kind}"


def report(with_output: bool) -> str:
    """Returns the name of the HTML that the page shows."""
    return results("body.html", with_output)


def games(agent: int) -> str:
    return f"games/{agent}.json"


def replay(name: str) -> str:
    return f"replays/{name}.json.gz"


def replay_address(run: str) -> str:
    """Returns how the address of each of a run's replays begins. The replay's name follows."""
    return f"/replay/{REPLAY_PREFIX}{run}-"
