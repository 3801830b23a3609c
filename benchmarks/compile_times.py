"""Each champion's CPU seconds to get ready with an empty cache: python -m benchmarks.compile_times."""

import os
import subprocess
import sys
from tempfile import TemporaryDirectory

from ai.registry import PACKAGES, folder_of

SCRIPT = """
import sys, time
from ai.spec import choose
choose(sys.argv[1], "champion").create().prepare()
print(f"| {sys.argv[1]} | {time.process_time():.1f} |")
"""

if __name__ == "__main__":
    for game in PACKAGES:
        if (folder_of(game) / "kernels").is_dir():
            with TemporaryDirectory() as cache:
                environment = {**os.environ, "PENTACADE_CACHE": cache}
                subprocess.run([sys.executable, "-c", SCRIPT, game], env=environment, check=True)
