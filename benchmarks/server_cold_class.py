"""The first lesson on a new machine: nothing is compiled, and 40 people turn the switch on together."""

import tempfile
from statistics import median
from time import perf_counter

from benchmarks.server_crowd import CABINETS, Owner
from benchmarks.server_rig import Loop, Served, arcade

PUPILS = 40
PATIENCE_SECONDS = 900


class Pupil(Owner):
    """Notes when an agent first moves, and when the champion itself does."""

    def __init__(self, loop: Loop, served: Served, game: str) -> None:
        super().__init__(loop, served, game)
        self.game = game
        self.first_move = self.first_champion_move = 0.0

    def on_frame(self, text: bytes) -> None:
        if not self.first_champion_move and (frame := self.frame)["index"]:
            self.first_move = self.first_move or perf_counter()
            if not frame.get("stand_ins", [None])[0]:
                self.first_champion_move = perf_counter()
        super().on_frame(text)


def main() -> None:
    with tempfile.TemporaryDirectory() as cache, arcade(PENTACADE_CACHE=cache) as served:
        loop = Loop()
        pupils = [Pupil(loop, served, CABINETS[number % len(CABINETS)]) for number in range(PUPILS)]
        loop.wait(lambda: all(pupil.frames for pupil in pupils))
        began = perf_counter()
        for pupil in pupils:
            pupil.emit("switch", on=True)
        loop.wait(lambda: all(pupil.first_champion_move for pupil in pupils), PATIENCE_SECONDS)

    def median_and_worst(times: list[float]) -> str:
        return f"{median(times) - began:.1f} s, {max(times) - began:.1f} s"

    print("| Game | To the first AI move: median, worst | To the champion's first |\n|---|---|---|")
    for game in (*CABINETS, "all"):
        group = [pupil for pupil in pupils if game in (pupil.game, "all")]
        first, champion = [each.first_move for each in group], [each.first_champion_move for each in group]
        print(f"| {game} | {median_and_worst(first)} | {median_and_worst(champion)} |")
    print(f"refusals: {sum(len(pupil.refusals) for pupil in pupils)}; dropped: {loop.dropped}")


if __name__ == "__main__":
    main()
