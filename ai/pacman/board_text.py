"""The maze as `pentacade debug` prints it: P is Pac-Man, G a ghost and g a scared one."""

from games.rules import Position

DRAWN_FIELDS = ("maze", "full_maze")


def draw(position: Position) -> list[str]:
    rows = [list(row.replace("P", " ").replace("G", " ")) for row in position["maze"]]
    ghosts = [(ghost["at"], "g" if ghost["scared"] else "G") for ghost in position["ghosts"]]
    for (row, column), mark in [(position["pacman"], "P"), *ghosts]:
        rows[int(row)][int(column)] = mark
    return ["".join(row) for row in rows]
