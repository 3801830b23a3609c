"""Snake's agents and trainers."""

from ai.snake.champion import Champion
from ai.snake.hamiltonian import Hamiltonian
from ai.snake.n_tuple import NTuple, NTupleTrainer
from ai.snake.neuroevolution import EvolutionTrainer, Neuroevolution
from ai.snake.q_learning import QLearning, QTrainer
from ai.snake.scale import NextApples
from ai.snake.search_space import SnakeSpace

AGENTS = {
    "champion": Champion,
    "hamiltonian": Hamiltonian,
    "q-learning": QLearning,
    "neuroevolution": Neuroevolution,
    "n-tuple": NTuple,
}
TRAINERS = {"q-learning": QTrainer, "neuroevolution": EvolutionTrainer, "n-tuple": NTupleTrainer}
STAND_IN = "hamiltonian:shortcuts=true"
SEARCH_SPACE = SnakeSpace
SCALE = NextApples
