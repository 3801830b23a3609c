"""The three levels, which play the champion's moves some of the time."""

from ai.tictactoe.levels import LevelAgent
from ai.ultimate.champion import Champion


class _Level(LevelAgent):
    game, champion = "ultimate", Champion

    def prepare(self) -> None:
        self.adviser.prepare()


class Easy(_Level):
    """Marks a legal cell at random. The heat map is the champion's, and shows what it could have known."""

    level = "easy"


class _OccasionalChampion(Champion):
    """It searches a guessed move only for a watcher, who would change the game if the table were kept."""

    keeps_table = False


class Medium(_Level):
    """Throws the dice before each move. Half of the time it plays the champion's move, and otherwise
    a random one.
    """

    level, champion = "medium", _OccasionalChampion


class Hard(_Level):
    """Always plays the champion's move. That comes from a deep alpha-beta search, guided by a small
    network that learnt the game by playing itself.
    """

    level = "hard"
