"""The course's `pacman.GameState`, in which Pac-Man and each ghost move one at a time."""

from types import SimpleNamespace

from ai.pacman.berkeley.board import NAMES, XY, Board, GhostPose, board_of
from ai.pacman.berkeley.game import AgentState, Configuration, Directions, Grid
from games.pacman.classroom import CONTACT, DEATH_POINTS, SCARED_MOVES, WIN_POINTS
from games.pacman.state import GHOST_POINTS, PELLET_POINTS, State

SCARED_TIME, COLLISION_TOLERANCE, TIME_PENALTY = SCARED_MOVES, CONTACT, 1

_successors_made = 0


class GameState:
    """Agent 0 is Pac-Man, and the ghosts are 1 and up. As in the course, -1 is also the last ghost.

    A successor shares whatever its move left alone.
    """

    _board: Board
    _walls: Grid
    _food: Grid
    _food_left: int
    _capsules: tuple[XY, ...]
    _pacman: XY
    _heading: str
    _ghosts: tuple[GhostPose, ...]
    _score: int
    _lost: bool

    def __init__(self, prevState: "GameState | None" = None) -> None:
        if prevState is not None:
            # One by one, which is quicker than copying a dict.
            self._board, self._walls, self._food = prevState._board, prevState._walls, prevState._food
            self._food_left, self._capsules = prevState._food_left, prevState._capsules
            self._pacman, self._heading = prevState._pacman, prevState._heading
            self._ghosts, self._score, self._lost = prevState._ghosts, prevState._score, prevState._lost

    def getLegalActions(self, agentIndex: int = 0) -> list[str]:
        if self._lost or not self._food_left:
            return []
        if agentIndex == 0:
            return list(self._board.pacman_moves[self._pacman])
        return list(self._board.ghost_moves(self._ghosts[agentIndex - (agentIndex > 0)]))

    def generateSuccessor(self, agentIndex: int, action: str) -> "GameState":
        global _successors_made
        if self._lost or not self._food_left:
            raise ValueError("the game is over in this state, so it has no successor")
        _successors_made += 1
        after = GameState(self)
        try:
            if agentIndex == 0:
                after._move_pacman(action)
            else:
                index = agentIndex - (agentIndex > 0)
                after._meet(index, self._board.ghost_moves(self._ghosts[index])[action])
        except KeyError:
            legal = self.getLegalActions(agentIndex)
            raise ValueError(f"agent {agentIndex} cannot play {action!r} here (legal: {legal})") from None
        return after

    def getLegalPacmanActions(self) -> list[str]:
        return self.getLegalActions(0)

    def generatePacmanSuccessor(self, action: str) -> "GameState":
        return self.generateSuccessor(0, action)

    # Some years of the course use these names.
    getNextState = generateChild = generateSuccessor
    getPacmanNextState = generatePacmanChild = generatePacmanSuccessor

    def getPacmanState(self) -> AgentState:
        start = Configuration(self._board.start, Directions.STOP)
        return AgentState(start, True, Configuration(self._pacman, self._heading))

    def getPacmanPosition(self) -> XY:
        return self._pacman

    def getGhostStates(self) -> list[AgentState]:
        return [
            AgentState(Configuration(home[0], home[1]), False, Configuration(place, heading), timer)
            for (place, heading, timer), home in zip(self._ghosts, self._board.homes, strict=False)
        ]

    def getGhostState(self, agentIndex: int) -> AgentState:
        return self.getGhostStates()[self._ghost_index(agentIndex)]

    def getGhostPositions(self) -> list[XY]:
        return [ghost[0] for ghost in self._ghosts]

    def getGhostPosition(self, agentIndex: int) -> XY:
        return self._ghosts[self._ghost_index(agentIndex)][0]

    def getNumAgents(self) -> int:
        return 1 + len(self._ghosts)

    def getScore(self) -> float:
        return float(self._score)

    def getCapsules(self) -> list[XY]:
        return list(self._capsules)

    def getNumFood(self) -> int:
        return self._food_left

    def getFood(self) -> Grid:
        return self._food

    def getWalls(self) -> Grid:
        return self._walls

    def hasFood(self, x: int, y: int) -> bool:
        return self._food.data[x][y]

    def hasWall(self, x: int, y: int) -> bool:
        return self._walls.data[x][y]

    def isLose(self) -> bool:
        return self._lost

    def isWin(self) -> bool:
        return not self._food_left

    @property
    def data(self) -> SimpleNamespace:
        """The course's inner fields, which many agents read. Setting one changes no state."""
        walls = self._walls
        return SimpleNamespace(
            layout=SimpleNamespace(walls=walls, width=walls.width, height=walls.height),
            agentStates=[self.getPacmanState(), *self.getGhostStates()],
            food=self._food,
            capsules=self.getCapsules(),
            score=self._score,
            _win=self.isWin(),
            _lose=self._lost,
        )

    def deepCopy(self) -> "GameState":
        twin = GameState(self)
        twin._walls, twin._food = self._walls.copy(), self._food.copy()
        return twin

    def __eq__(self, other: object) -> bool:
        return isinstance(other, GameState) and self._key() == other._key() and self._food == other._food

    def __hash__(self) -> int:
        return hash(self._key())

    def __str__(self) -> str:
        marks = dict.fromkeys(self._walls.asList(), "%") | dict.fromkeys(self._food.asList(), ".")
        marks |= dict.fromkeys(self._capsules, "o") | {self._pacman: "P"}
        marks |= {(int(x + 0.5), int(y + 0.5)): "G" for x, y in self.getGhostPositions()}
        rows = [
            "".join(marks.get((x, y), " ") for x in range(self._walls.width))
            for y in reversed(range(self._walls.height))
        ]
        return "\n".join([*rows, f"Score: {self._score}", ""])

    def _key(self) -> tuple[object, ...]:
        return self._pacman, self._heading, self._ghosts, self._capsules, self._food_left, self._score

    def _ghost_index(self, agent: int) -> int:
        if not 1 <= abs(agent) <= len(self._ghosts):
            raise IndexError(f"agent {agent} is no ghost: they are 1 to {len(self._ghosts)}")
        return agent - (agent > 0)

    def _move_pacman(self, action: str) -> None:
        x, y = self._pacman = self._board.pacman_moves[self._pacman][action]
        if action != Directions.STOP:
            self._heading = action
        self._score -= TIME_PENALTY
        if self._food.data[x][y]:
            self._food = self._food.copy()
            self._food.data[x][y] = False
            self._food_left -= 1
            self._score += PELLET_POINTS + (0 if self._food_left else WIN_POINTS)
        elif self._pacman in self._capsules:
            self._capsules = tuple(capsule for capsule in self._capsules if capsule != self._pacman)
            self._ghosts = tuple((place, heading, SCARED_MOVES) for place, heading, _ in self._ghosts)
        for index, ghost in enumerate(self._ghosts):
            if abs(ghost[0][0] - x) + abs(ghost[0][1] - y) <= CONTACT:
                self._meet(index, ghost)

    def _meet(self, index: int, ghost: GhostPose) -> None:
        """Puts a ghost in this pose, and settles who eats whom if it touches Pac-Man."""
        (x, y), _, timer = ghost
        if abs(x - self._pacman[0]) + abs(y - self._pacman[1]) <= CONTACT:
            if timer:
                self._score, ghost = self._score + GHOST_POINTS, self._board.homes[index]
            elif self._food_left:
                self._score, self._lost = self._score - DEATH_POINTS, True
        ghosts = list(self._ghosts)
        ghosts[index] = ghost
        self._ghosts = tuple(ghosts)


def game_state(state: State) -> GameState:
    """Returns the course's view of a state, with grids of its own for the agent to write on."""
    board, pellets, capsules = board_of(state.board), state.pellet_cells, state.capsule_cells
    if not pellets and not state.cleared:  # The arcade's level ends only when the capsules are gone too.
        pellets, capsules = capsules, ()
    view = GameState()
    view._board, view._walls, view._food = board, board.walls.copy(), board.grid_of(pellets)
    view._food_left = len(pellets)
    view._capsules = tuple(sorted(map(board.xy, capsules), key=lambda place: place[::-1]))
    view._pacman, view._heading = board.xy(state.pacman), NAMES[state.heading]
    view._ghosts = tuple(board.pose_of(index, ghost) for index, ghost in enumerate(state.ghosts))
    view._score, view._lost = state.score, state.caught
    return view


def successors_made() -> int:
    """Returns how many this process has generated."""
    return _successors_made
