"""A bot of the Tetris Bot Protocol that keeps its own board, and prints the type of each message it gets.

It drops the falling piece or the other one, as low and as cleanly as it can.
"""

import json
import sys

NORTH = {
    "I": [(-1, 0), (0, 0), (1, 0), (2, 0)],
    "O": [(0, 0), (1, 0), (0, 1), (1, 1)],
    "T": [(-1, 0), (0, 0), (1, 0), (0, 1)],
    "L": [(-1, 0), (0, 0), (1, 0), (1, 1)],
    "J": [(-1, 0), (0, 0), (1, 0), (-1, 1)],
    "S": [(-1, 0), (0, 0), (0, 1), (1, 1)],
    "Z": [(-1, 1), (0, 1), (0, 0), (1, 0)],
}
ORIENTATIONS = ["north", "east", "south", "west"]


def cells_of(type, orientation, x, y):
    cells = NORTH[type]
    for _ in range(ORIENTATIONS.index(orientation)):
        cells = [(up, -right) for right, up in cells]
    return [(x + right, y + up) for right, up in cells]


def drops(board, piece):
    heights = [max((y + 1 for y, row in enumerate(board) if row[x]), default=0) for x in range(10)]
    for orientation in ORIENTATIONS:
        for x in range(10):
            cells = cells_of(piece, orientation, x, 0)
            if all(0 <= column < 10 for column, _ in cells):
                y = max(heights[column] - up for column, up in cells)
                gaps = sum(y + up - heights[column] for column, up in cells if (column, up - 1) not in cells)
                cost = sum(y + up for _, up in cells) + 8 * gaps
                yield cost, {"type": piece, "orientation": orientation, "x": x, "y": y}


def send(type, **fields):
    print(json.dumps({"type": type, **fields}), flush=True)


def main():
    send("info", name="Low", version="1", author="", features=[])
    for message in map(json.loads, sys.stdin):
        print(message["type"], file=sys.stderr, flush=True)
        match message["type"]:
            case "rules":
                send("something new")
                send("ready")
            case "start":
                board, hold, queue = message["board"], message["hold"], message["queue"]
                assert len(board) == 40
                assert message["randomizer"]["bag_state"]
            case "new_piece":
                queue.append(message["piece"])
            case "suggest":
                options = [*drops(board, queue[0]), *drops(board, hold or queue[1])]
                best = min(options, key=lambda option: option[0])[1]
                moves = [{"location": best, "spin": spin} for spin in ("full", "none")]
                send("suggestion", moves=moves, move_info={"nodes": len(options), "extra": "low"}, novelty=1)
            case "play":
                location = message["move"]["location"]
                if (falling := queue.pop(0)) != location["type"]:
                    assert location["type"] == (hold or queue.pop(0))
                    hold = falling
                for x, y in cells_of(**location):
                    board[y][x] = location["type"]
                board = [*(row for row in board if not all(row)), *([None] * 10 for _ in range(4))][:40]
            case "quit":
                return


if __name__ == "__main__":
    main()
