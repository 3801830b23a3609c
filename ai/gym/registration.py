"""Gives Gymnasium the environments' ids, without importing it for programs that never will."""

import sys
from collections.abc import Sequence
from importlib.abc import Loader
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from types import ModuleType

from ai.registry import ENVIRONMENTS
from games.errors import InputError
from games.registry import find_game


def environment_id(game: str) -> str:
    if find_game(game).name not in ENVIRONMENTS:
        raise InputError(f"{game} has no environment (these have: {', '.join(ENVIRONMENTS)})")
    return f"pentacade/{ENVIRONMENTS[game]}"


def register_environments() -> None:
    """Registers the ids now if Gymnasium is loaded, and otherwise as soon as it is."""
    if sys.modules.get("gymnasium"):
        _register()
    else:
        sys.meta_path.insert(0, _GymnasiumFinder())


def _register() -> None:
    import gymnasium

    for game in ENVIRONMENTS:
        if environment_id(game) not in gymnasium.registry:
            gymnasium.register(
                environment_id(game),
                entry_point=f"{__package__}.environment:Environment",
                vector_entry_point=f"{__package__}.vector:make_vector",
                kwargs={"game": game},
            )


class _GymnasiumFinder:
    """Finds Gymnasium as Python would, and registers the ids once it has loaded."""

    _is_searching = False

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name != "gymnasium" or self._is_searching:
            return None
        self._is_searching = True
        try:
            spec = find_spec(name)
        finally:
            self._is_searching = False
        if spec and spec.loader:
            spec.loader = _RegisteringLoader(spec.loader)
        return spec


class _RegisteringLoader(Loader):
    def __init__(self, loader: Loader) -> None:
        self._loader = loader

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__
        module.__loader__ = module.__spec__.loader = self._loader
        self._loader.exec_module(module)
        _register()
