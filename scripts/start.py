"""Makes the environment if need be, and starts the arcade. Arguments go to `pentacade`."""

import os
import signal
import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from scripts.environment import ROOT, prepare


def main() -> None:
    command = [str(prepare("requirements.txt")), str(ROOT / "app.py"), *sys.argv[1:]]
    if os.name != "nt":
        os.execv(command[0], command)
    # Windows has no exec. Ctrl-C reaches the arcade too, so wait for it to finish tidying up.
    signal.signal(signal.SIGINT, lambda *_: None)
    sys.exit(subprocess.call(command))


if __name__ == "__main__":
    main()
