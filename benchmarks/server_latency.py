"""Start-up, and input to frame in a manual game: alone, beside three agents that think flat out, and beside
Snake in turbo."""

import tempfile
from statistics import median
from time import perf_counter

from benchmarks.server_crowd import Person, in_turbo, take_delays, warm_up
from benchmarks.server_rig import Loop, Served, arcade, percentiles, serving

SECONDS = 7
INPUTS_A_SECOND = 60
THINKERS = {"2048": "expectimax", "pacman": "reflex-mcts", "ultimate": "mcts"}


def start_up() -> None:
    with tempfile.TemporaryDirectory() as data:
        times = []
        for _ in range(3):
            began = perf_counter()
            with serving(data) as served:
                served.request("/")
                times.append(perf_counter() - began)
    print(
        f"lobby served after {times[0]:.2f} s on a first start, and {median(times[1:]):.2f} s on a later one"
    )


def time_inputs(loop: Loop, served: Served, label: str) -> None:
    person = Person(loop, served, "snake", seed=1, rate=INPUTS_A_SECOND)
    person.begin()
    loop.run(1)
    take_delays([person])
    loop.run(SECONDS)
    print(f"input to frame, {label}: {percentiles(take_delays([person]))} inputs")
    person.close()


def beside_thinkers(loop: Loop, served: Served) -> None:
    thinkers = [
        in_turbo(loop, served, game, agent=agent, **({"opponent": agent} if game == "ultimate" else {}))
        for game, agent in THINKERS.items()
    ]
    loop.wait(lambda: all(client.frame["index"] for client in thinkers))
    before = served.worker_cpu()
    time_inputs(loop, served, "beside three agents")
    print(f"  their workers used {(served.worker_cpu() - before) / (SECONDS + 1):.2f} cores")
    for client in thinkers:
        client.close()


def beside_turbo(loop: Loop, served: Served) -> None:
    snake = in_turbo(loop, served, "snake", settings={"width": 60, "height": 60}, seed=1)
    warm_up(loop, [snake])
    first, began = snake.frame["index"], perf_counter()
    time_inputs(loop, served, "beside Snake's champion in turbo")
    print(f"  turbo made {(snake.frame['index'] - first) / (perf_counter() - began):,.0f} moves a second")


def main() -> None:
    start_up()
    with arcade() as served:
        loop = Loop()
        time_inputs(loop, served, "alone")
        beside_thinkers(loop, served)
        beside_turbo(loop, served)


if __name__ == "__main__":
    main()
