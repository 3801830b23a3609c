"""The names of a run's files. Its worker writes them in a folder, from which the server stores them."""

FORMATS = ("json", "csv", "html")
REPLAY_PREFIX = "arena-"


def results(kind: str, for_owner: bool) -> str:
    """Returns a download's name. Only the owner's has what the agents printed and raised."""
    return f"{'owner' if for_owner else 'shared'}/results.{kind}"


def report(for_owner: bool) -> str:
    """Returns the name of the HTML that the page shows."""
    return results("body.html", for_owner)


def games(agent: int) -> str:
    return f"games/{agent}.json"


def replay(name: str) -> str:
    return f"replays/{name}.json.gz"


def replay_address(run: str) -> str:
    """Returns how the address of each of a run's replays begins. The replay's name follows."""
    return f"/replay/{REPLAY_PREFIX}{run}-"
