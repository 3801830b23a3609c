"""Snake's speeds on one core, in CPU time: the rules, the agents through them, and training.

python -m benchmarks.snake_speed
"""

from time import process_time

from ai.player import Player
from ai.registry import agents_of
from ai.snake.cycle import cycles_of
from benchmarks.snake_games import FIRST_SEED, RULES, champion_game
from benchmarks.snake_learners import FROM_SCRATCH, train
from games.match import Match, Mover, advance, opening
from games.snake.state import MAX_SIDE, MIN_SIDE, SnakeState

STEPS = 30_000
AGENT_MOVES = 10_000
CHAMPION_GAMES = 15
TRAINING_SECONDS = 2


def step_microseconds(length: int) -> float:
    """The snake follows a cycle round the largest board, with no apple in its way."""
    cycle = cycles_of(MAX_SIDE, MAX_SIDE)[0].cells
    state = SnakeState(MAX_SIDE, MAX_SIDE, "".join(map(chr, reversed(cycle[:length]))), (-1, -1))
    lap = [state.grid.direction(cycle[place - 1], cycle[place]) for place in range(len(cycle))]
    actions = [lap[(length + step) % len(lap)] for step in range(STEPS)]
    began = process_time()
    for action in actions:
        state = advance(RULES, state, action, 0)
    return (process_time() - began) / STEPS * 1e6


def agent_moves_a_second(name: str) -> float:
    player = Player(RULES, agents_of("snake")[name](), 0)
    match = Match.begin(RULES, opening(RULES, FIRST_SEED), FIRST_SEED)
    began = process_time()
    while match.index < AGENT_MOVES and RULES.actions(match.state):
        match = match.play(player.move(match.state).action, Mover(name))
    return match.index / (process_time() - began)


def champion_microseconds() -> float:
    champion_game(opening(RULES, 0, width=MIN_SIDE, height=MIN_SIDE), 0, replay=False)  # Compiles.
    games = [
        champion_game(opening(RULES, seed, width=30, height=30, start_length=1), seed, replay=False)
        for seed in range(FIRST_SEED, FIRST_SEED + CHAMPION_GAMES)
    ]
    return sum(game.seconds for game in games) / sum(game.moves for game in games) * 1e6


def main() -> None:
    print("| What | Speed |\n|---|---:|")
    for length in (3, MAX_SIDE**2 - 1):
        print(f"| a step of the rules, length {length:,} | {step_microseconds(length):.1f} µs |")
    for name in ("champion", "hamiltonian", "q-learning", "neuroevolution", "n-tuple"):
        print(
            f"| `{name}` through the rules, 20x20 | {agent_moves_a_second(name):,.0f} moves/s |", flush=True
        )
    print(f"| the champion's kernel, 30x30 | {champion_microseconds():.1f} µs a move |", flush=True)
    for spec in (*FROM_SCRATCH, "n-tuple"):
        _, speed = train(spec, TRAINING_SECONDS, seed=0)
        print(f"| training `{spec}`, 10x10 | {speed / 1e6:.1f}M steps/s |", flush=True)


if __name__ == "__main__":
    main()
