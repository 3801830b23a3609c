"""The three levels, which play the champion's moves some of the time."""

from ai.tictactoe.levels import LevelAgent
from ai.ultimate.champion import Champion


class Easy(LevelAgent):
    """Marks a legal cell at random. The heat map is the champion's, and shows what it could have known."""

    game, level, champion = "ultimate", "easy", Champion


class Medium(LevelAgent):
    """Throws the dice before each move. Half of the time it plays the champion's move, and otherwise
    a random one.
    """

    game, level, champion = "ultimate", "medium", Champion


class Hard(LevelAgent):
    """Always plays the champion's move. That comes from a deep alpha-beta search, guided by a small
    network that learnt the game by playing itself.
    """

    game, level, champion = "ultimate", "hard", Champion
