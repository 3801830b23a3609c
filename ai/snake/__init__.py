"""Snake's agents and trainers."""

from ai.snake.hamiltonian import Hamiltonian

AGENTS = {"champion": Hamiltonian, "hamiltonian": Hamiltonian}
