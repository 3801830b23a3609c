from ai.player import Player
from ai.spec import choose
from games.tetris.placements import routes
from tests.support.tetris import RULES

SETTINGS = {"mode": "sprint", "goal": 1}


def clear_a_line(seat):
    """Plays each piece by the keys that an agent would use."""
    player = Player(RULES, choose("tetris", "dellacherie").create(), 0)
    while not (frame := seat.frame)["outcome"]:
        state = RULES.parse(frame["position"])
        for key in (*routes(state)[player.move(state).action[:2]].keys, "drop"):
            seat.press(key)
        seat.until(lambda after, frame=frame: after["index"] > frame["index"])
    return frame["position"]["sprint"]


def test_finished_sprints_are_listed_by_time_and_the_best_gives_the_splits(visitor):
    seat = visitor.play("tetris", settings=SETTINGS)
    assert (seat.room["by_time"], seat.room["best_run"]) == (True, None)
    runs = []
    for _ in range(2):
        runs.append(clear_a_line(seat))
        seat.wait(lambda: seat.room["replay"])
        seat.do("restart")
        seat.until(lambda frame: frame["status"] == "ready")
    best = min(runs, key=lambda run: run["ticks"])
    seat.wait(lambda: seat.room["best_run"] and seat.room["best_run"]["ticks"] == best["ticks"])
    while not seat.frame["outcome"]:
        seat.press("drop")
    seat.wait(lambda: seat.room["replay"])

    tables = visitor.get("/app/scores?game=tetris").json()["tables"]
    (listed,) = (table["human"] for table in tables if table["settings"].get("mode") == "sprint")
    assert [entry["ticks"] for entry in listed] == sorted(run["ticks"] for run in runs)
    assert [game["ticks"] for game in visitor.history()] == [None, runs[1]["ticks"], runs[0]["ticks"]]
