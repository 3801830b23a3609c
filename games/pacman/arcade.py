"""The arcade's lives, levels, ghost house and fruit, adapted to rounds in which Pac-Man moves one cell."""

from collections.abc import Sequence

from games.grid import OPPOSITE, Cell, Direction
from games.pacman.levels import EYES_SPEED, FRUIT_AFTER, TUNNEL_SPEED, level_of
from games.pacman.maze import Maze
from games.pacman.personalities import chase_target, corner_of, way_towards
from games.pacman.state import GHOST_POINTS, PELLET_POINTS, Action, Choose, Ghost, State

LIVES = 3
LEVELS = 21
EXTRA_LIFE_SCORE = 10_000
CAPSULE_POINTS = 50
MOST_DOUBLINGS = 3
STEP = 100


def play_round(state: State, action: Action, choose: Choose) -> State:
    """A lost life or a cleared level stays on show for one move, which sets the board up again."""
    if state.caught or state.cleared:
        return _set_up_again(state)
    play = Round(state)
    play.move_pacman(action)
    for index in range(len(state.ghosts)):
        if not play.is_over():
            play.move_ghost(index, choose)
    return play.result()


def line_up(maze: Maze, waits: Sequence[int], count: int) -> tuple[Ghost, ...]:
    """The ghosts on their marks. Only one that starts in the house can be kept waiting."""
    return tuple(
        Ghost(home, waiting=waits[index] if index < len(waits) and home in maze.way_out else 0)
        for index, home in enumerate(maze.homes[:count])
    )


def ghost_points(eaten_before: int) -> int:
    return GHOST_POINTS << min(eaten_before, MOST_DOUBLINGS)


def food_eaten(state: State) -> int:
    """Pellets and capsules eaten in this level."""
    refill = state.refill or state
    return (refill.pellets | refill.capsules).bit_count() - (state.pellets | state.capsules).bit_count()


def _set_up_again(state: State) -> State:
    waits: Sequence[int] = [ghost.waiting for ghost in state.ghosts]
    if state.cleared and state.refill:
        _, pellets, capsules = state.refill
        state = state._replace(level=state.level + 1, pellets=pellets, capsules=capsules)
        waits = level_of(state.level).waits
    return state._replace(
        pacman=state.board.start,
        heading=None,
        ghosts=line_up(state.board, waits, len(state.ghosts)),
        caught=False,
        moves=state.moves + 1,
        idle_moves=0,
        clock=0,
        ghosts_eaten=0,
        fruit=0,
    )


class Round:
    """A working copy of a state, for the length of one round."""

    def __init__(self, state: State) -> None:
        self.before, self.maze, self.level = state, state.board, level_of(state.level)
        self.pellets, self.capsules, self.fruit = state.pellets, state.capsules, state.fruit
        self.pacman, self.heading, self.ghosts = state.pacman, state.heading, list(state.ghosts)
        self.score, self.ghosts_eaten, self.caught = state.score, state.ghosts_eaten, False
        self.clock, self.idle_moves, self.draws = state.clock, state.idle_moves, state.draws

    def is_over(self) -> bool:
        return self.caught or not (self.pellets or self.capsules)

    def move_pacman(self, action: Action) -> None:
        if action != "stop":
            self.pacman, self.heading = self.maze.exits[self.pacman][action], action
        self._run_clocks()
        if (self.pellets | self.capsules) & self.maze.bit(self.pacman):
            self._eat()
        elif self.idle_moves % self.level.patience == 0:
            self._shorten_wait(entirely=True)
        if self.fruit and self.pacman == self.maze.fruit_cell:
            self.score, self.fruit = self.score + self.level.fruit_points, 0
        for index in range(len(self.ghosts)):
            self._meet(index)

    def move_ghost(self, index: int, choose: Choose) -> None:
        at, heading, scared, progress, reversing, eyes, waiting = ghost = self.ghosts[index]
        if eyes:
            self._run_home(index)
            return
        progress += self._speed_of(ghost)
        if progress >= STEP:
            ways = self.ways_of(index)
            heading = ways[0]
            if len(ways) > 1:
                heading, self.draws = choose(index, ways, None), self.draws + 1
            at, progress, reversing = self.maze.passages[at][heading], progress - STEP, False
        self.ghosts[index] = Ghost(at, heading, max(scared - 1, 0), progress, reversing, False, waiting)
        self._meet(index)

    def ways_of(self, index: int) -> Sequence[Direction]:
        """Where a ghost may step next. Only a scared one has a choice."""
        ghost, maze = self.ghosts[index], self.maze
        if ghost.at in maze.way_out:
            return [maze.way_out[ghost.at]]
        if ghost.reversing and ghost.heading and OPPOSITE[ghost.heading] in maze.exits[ghost.at]:
            return [OPPOSITE[ghost.heading]]
        ways = maze.onward[ghost.at, ghost.heading]
        return (
            ways if ghost.scared or len(ways) == 1 else [way_towards(self.target_of(index), ghost.at, ways)]
        )

    def target_of(self, index: int) -> Cell:
        if self.level.scatters(self.clock):
            return corner_of(self.maze, index)
        return chase_target(self.maze, index, self.ghosts, self.pacman, self.heading)

    def result(self) -> State:
        before = self.before
        lives = before.lives - self.caught + (before.score < EXTRA_LIFE_SCORE <= self.score)
        return State(
            "arcade", self.maze, before.ghost_policy, self.pellets, self.capsules, self.pacman, self.heading,
            tuple(self.ghosts), self.score, self.caught, before.moves + 1, self.idle_moves, self.draws,
            lives, before.level, before.levels, self.clock, self.ghosts_eaten, self.fruit, before.refill,
        )  # fmt: skip

    def _run_clocks(self) -> None:
        self.idle_moves, self.fruit = self.idle_moves + 1, max(self.fruit - 1, 0)
        if not any(ghost.scared for ghost in self.ghosts):
            self.clock += 1
            if self.clock in self.level.switches:
                self._turn_ghosts_round(fright=0)

    def _eat(self) -> None:
        here = self.maze.bit(self.pacman)
        if self.pellets & here:
            self.pellets, self.score = self.pellets ^ here, self.score + PELLET_POINTS
        else:
            self.capsules, self.score = self.capsules ^ here, self.score + CAPSULE_POINTS
            self.ghosts_eaten = 0
            self._turn_ghosts_round(self.level.fright)
        self.idle_moves = 0
        self._shorten_wait(entirely=False)
        if food_eaten(self.before) + 1 in FRUIT_AFTER:
            self.fruit = self.level.fruit_rounds

    def _turn_ghosts_round(self, fright: int) -> None:
        self.ghosts = [
            ghost if ghost.eyes else ghost._replace(scared=fright, reversing=True) for ghost in self.ghosts
        ]

    def _shorten_wait(self, entirely: bool) -> None:
        for index, ghost in enumerate(self.ghosts):
            if ghost.waiting:
                self.ghosts[index] = ghost._replace(waiting=0 if entirely else ghost.waiting - 1)
                return

    def _speed_of(self, ghost: Ghost) -> int:
        if ghost.waiting:
            return 0
        if ghost.at in self.maze.tunnels:
            return TUNNEL_SPEED
        return self.level.scared_speed if ghost.scared else self.level.speed

    def _run_home(self, index: int) -> None:
        at, heading = self.ghosts[index][:2]
        way_home = self.maze.way_home(index)
        for _ in range(EYES_SPEED // STEP):
            if at in way_home:
                at, heading = self.maze.passages[at][way_home[at]], way_home[at]
        self.ghosts[index] = Ghost(at, heading, eyes=True) if at in way_home else Ghost(at)

    def _meet(self, index: int) -> None:
        ghost = self.ghosts[index]
        if ghost.at != self.pacman or ghost.eyes:
            return
        if ghost.scared:
            self.score += ghost_points(self.ghosts_eaten)
            self.ghosts_eaten += 1
            self.ghosts[index] = Ghost(ghost.at, ghost.heading, eyes=True)
        elif self.pellets or self.capsules:
            self.caught = True
