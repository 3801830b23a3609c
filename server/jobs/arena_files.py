"""Where a run's files lie in its folder. Its worker writes them, and the server reads them."""

from pathlib import Path
from typing import NamedTuple

FORMATS = ("json", "csv", "html")
REPLAY_PREFIX = "arena-"


class RunFiles(NamedTuple):
    folder: Path

    def results(self, kind: str, for_owner: bool) -> Path:
        """Returns a download. Only the owner's has what the agents printed and raised."""
        return self.folder / ("owner" if for_owner else "shared") / f"results.{kind}"

    def report(self, for_owner: bool) -> Path:
        """Returns the HTML that the page shows."""
        return self.results("body.html", for_owner)

    def games(self, agent: int) -> Path:
        return self.folder / "games" / f"{agent}.json"

    def replay(self, name: str) -> Path:
        return self.folder / "replays" / f"{name}.json.gz"

    @property
    def replay_address(self) -> str:
        """Returns how the address of each of its replays begins. The replay's name follows."""
        return f"/replay/{REPLAY_PREFIX}{self.folder.name}-"
