"""The evolved network, and the games that measure a population of them."""

from ai.kernels.compiler import inline_kernel, kernel
from ai.snake.kernels.board import Numbers
from ai.snake.kernels.practice import GAMES, IS_RUNNING, WON, Practice, apples_eaten, play_turn, start_game
from ai.snake.kernels.senses import TURNS, Floats, sense, situation

UNDECIDED = -1


@kernel
def think(genome: Floats, readings: Floats, hidden: Floats, outputs: Floats) -> int:
    """Fills in `relu(W1 x + b1)` and `W2 hidden + b2`, and returns the turn with the largest output.

    A genome is W1 (one input after another), b1, W2 (one output after another) and b2.
    """
    size = len(hidden)
    first_biases = len(readings) * size
    second_weights = first_biases + size
    second_biases = second_weights + TURNS * size
    hidden[:] = 0
    for index in range(len(readings)):
        if readings[index]:
            _add(hidden, genome[index * size :], readings[index])
    for unit in range(size):
        hidden[unit] = max(hidden[unit] + genome[first_biases + unit], 0)
    best = 0
    for turn in range(TURNS):
        weights, total = genome[second_weights + turn * size :], genome[second_biases + turn]
        for unit in range(size):
            total += weights[unit] * hidden[unit]
        outputs[turn] = total
        best = turn if total > outputs[best] else best
    return best


@inline_kernel
def _add(totals: Floats, weights: Floats, scale: float) -> None:
    for unit in range(len(totals)):
        totals[unit] += scale * weights[unit]


@kernel
def play_population(
    practice: Practice,
    genomes: Floats,
    layers: tuple[Floats, Floats],
    decided: Numbers,
    apples: Numbers,
    seed: int,
    moves: int,
) -> int:
    """Fills in `apples`, by genome and game, for at most `moves` moves. Returns how many it made.

    Every genome meets the same apples. Basic sensors have few situations, so `decided` remembers the
    current genome's turn in each.
    """
    senses, counters = practice.senses, practice.counters
    hidden, outputs = layers
    made = 0
    while made < moves and counters[GAMES] < apples.size:
        member, game = divmod(counters[GAMES], apples.shape[1])
        genome = genomes[member]
        if not counters[IS_RUNNING]:
            start_game(practice, seed, game)
            if game == 0:
                decided[:] = UNDECIDED
        while made < moves and counters[IS_RUNNING]:
            heading = sense(senses)
            row = 0 if senses.is_rich else situation(senses)
            if senses.is_rich or decided[row] == UNDECIDED:
                decided[row] = think(genome, senses.readings, hidden, outputs)
            made += 1
            if play_turn(practice, heading, decided[row]) >= WON:
                apples[member, game] = apples_eaten(practice)
    return made
