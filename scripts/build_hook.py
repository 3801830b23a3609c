"""Builds the wheel with everything under one name, `pentacade`, so that it clashes with no user's module.

The checkout keeps `ai`, `games` and `server` at its top. As pip does for the packages that it vendors, this
copies them into the package, and prefixes their imports and the strings that name one of their modules.
"""

import re
import shutil
from collections.abc import Collection
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

PACKAGE = "pentacade"
FOLDERS = {
    "ai": "ai",
    "games": "games",
    "server": "server",
    "static": "server/static",
    "templates": "server/templates",
}
FILES = {"pentacade.py": "__init__.py", "app.py": "app.py"}

_IMPORT = re.compile(r"^([ \t]*from )((?:ai|app|games|server)(?:\.\w+)* import )", re.MULTILINE)
_DOTTED_NAME = re.compile(r'"(\w+(?:\.\w+)+)"')


class RelocationHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._scratch = TemporaryDirectory()
        if version != "editable":
            relocate(Path(self.root), package := Path(self._scratch.name, PACKAGE))
            build_data["force_include"][str(package)] = PACKAGE

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()


def relocate(checkout: Path, package: Path) -> None:
    for folder, place in FOLDERS.items():
        shutil.copytree(
            checkout / folder, package / place, ignore=shutil.ignore_patterns("__pycache__", ".*")
        )
    for file, place in FILES.items():
        shutil.copy(checkout / file, package / place)
    sources = list(package.rglob("*.py"))
    modules = {".".join(path.relative_to(package).with_suffix("").parts) for path in sources}
    modules = {module.removesuffix(".__init__") for module in modules}
    for path in sources:
        path.write_bytes(prefixed(path.read_text("utf-8"), modules).encode())


def prefixed(source: str, modules: Collection[str]) -> str:
    source = _IMPORT.sub(rf"\1{PACKAGE}.\2", source)
    return _DOTTED_NAME.sub(lambda name: f'"{PACKAGE}.{name[1]}"' if name[1] in modules else name[0], source)
