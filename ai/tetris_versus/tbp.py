"""The Tetris Bot Protocol in a battle. It has no word for the rival, nor for garbage that has yet to rise."""

from ai.tetris.tbp import TbpAdapter
from games.tetris.state import TetrisState
from games.tetris_versus.state import Battle


class BattleAdapter(TbpAdapter):
    def well_of(self, state: Battle) -> TetrisState:
        return state.own.well


ADAPTER = BattleAdapter
