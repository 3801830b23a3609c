"""Two agents in the style of Berkeley's CS188. Neither is an answer to one of that course's questions.

pentacade bench pacman --agent examples/multiAgents.py:class=CautiousAgent,margin=3 --agent random
"""

import random

import util
from game import Actions, Agent, Directions


class WanderingAgent(Agent):
    """Walks at random."""

    def getAction(self, gameState):
        return random.choice([way for way in gameState.getLegalActions() if way != Directions.STOP])


class CautiousAgent(Agent):
    """Walks to the nearest pellet by a way that keeps clear of the ghosts."""

    def __init__(self, margin="2"):
        self.margin = int(margin)

    def getAction(self, gameState):
        threats = [ghost.getPosition() for ghost in gameState.getGhostStates() if ghost.scaredTimer < 2]

        def clearance(cell):
            return min((util.manhattanDistance(cell, threat) for threat in threats), default=self.margin)

        start, walls = gameState.getPacmanPosition(), gameState.getWalls()
        first_steps = {
            gameState.generatePacmanSuccessor(way).getPacmanPosition(): way
            for way in gameState.getLegalActions()
        }
        frontier, seen = util.Queue(), {start}
        for step in first_steps.items():
            frontier.push(step)
        while not frontier.isEmpty():
            cell, way = frontier.pop()
            if cell not in seen and clearance(cell) >= self.margin:
                if gameState.hasFood(*cell):
                    return way
                seen.add(cell)
                for neighbour in Actions.getLegalNeighbors(cell, walls):
                    frontier.push((neighbour, way))
        return first_steps[max(first_steps, key=clearance)]
