"""The board as `pentacade debug` prints it."""

from games.rules import Position

DRAWN_FIELDS = ("cells",)


def draw(position: Position) -> list[str]:
    cells, rows = position["cells"], []
    for row in range(9):
        firsts = [9 * (row // 3 * 3 + board) + row % 3 * 3 for board in range(3)]
        rows += ["------+-------+------"] if row in (3, 6) else []
        rows.append(" | ".join(" ".join(cells[first : first + 3]) for first in firsts))
    return rows
