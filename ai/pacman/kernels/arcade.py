"""`games.pacman.arcade`, one mover at a time."""

from ai.kernels.compiler import inline_kernel, kernel
from ai.pacman.kernels.game import CAUGHT, CLEARED, Game, holds, take
from ai.pacman.kernels.tables import FAR, STAY, Tables, int64
from games.grid import DIRECTIONS, OFFSETS
from games.pacman import personalities
from games.pacman.arcade import CAPSULE_POINTS, MOST_DOUBLINGS, STEP
from games.pacman.levels import EYES_SPEED, FRUIT_AFTER, TUNNEL_SPEED
from games.pacman.personalities import CYAN, CYAN_LEAD, ORANGE, ORANGE_SHYNESS, PINK, PINK_LEAD, RED
from games.pacman.state import ACTIONS, CELL_CENTRE, GHOST_POINTS, PELLET_POINTS

_OFFSETS = tuple(OFFSETS[direction] for direction in DIRECTIONS)
_AHEAD = tuple(personalities.ahead_of((0, 0), heading, 1) for heading in (*DIRECTIONS, None))
_PREFERENCE = tuple(ACTIONS.index(direction) for direction in personalities.PREFERENCE)


@kernel
def feed_pacman(tables: Tables, game: Game) -> None:
    rules = tables.rules
    _run_clocks(tables, game)
    if holds(game.pellets, game.pacman) or holds(game.capsules, game.pacman):
        _eat(tables, game)
    elif game.idle_moves % rules.patience == 0:
        _shorten_wait(tables, game, FAR**2)
    if game.fruit and game.pacman == rules.fruit_cell:
        game.score += rules.fruit_points
        game.fruit = 0
    for ghost in range(rules.ghosts):
        _meet(game, ghost)


@kernel
def ghost_ways(tables: Tables, game: Game, ghost: int) -> int:
    if game.eyes[ghost] or game.progress[ghost] + _speed_of(tables, game, ghost) < STEP:
        return 1 << STAY
    place, heading = tables.places[game.at[ghost]], game.heading[ghost]
    if place.way_out != STAY:
        return 1 << int(place.way_out)
    if game.reversing[ghost] and heading != STAY and place.exits >> (heading ^ 1) & 1:
        return 1 << int(heading ^ 1)
    ways = int(place.onward[heading])
    if game.scared[ghost] or not ways & ways - 1:
        return ways
    row, column = _target_of(tables, game, ghost)
    best, nearest = STAY, FAR**2
    for way in _PREFERENCE:
        gap = (place.row + _OFFSETS[way][0] - row) ** 2 + (place.column + _OFFSETS[way][1] - column) ** 2
        if ways >> way & 1 and gap < nearest:
            best, nearest = way, gap
    return 1 << best


@kernel
def move_ghost(tables: Tables, game: Game, ghost: int, way: int) -> None:
    if game.eyes[ghost]:
        _run_home(tables, game, ghost)
        return
    game.progress[ghost] += _speed_of(tables, game, ghost)
    if way != STAY:
        game.at[ghost], game.heading[ghost] = tables.places[game.at[ghost]].to[way], way
        game.progress[ghost] -= STEP
        game.reversing[ghost] = False
    game.scared[ghost] = max(game.scared[ghost] - 1, 0)
    _meet(game, ghost)


@inline_kernel
def _run_clocks(tables: Tables, game: Game) -> None:
    game.fruit = max(game.fruit - 1, 0)
    for ghost in range(tables.rules.ghosts):
        if game.scared[ghost]:
            return
    game.clock += 1
    for switch in tables.rules.switches:
        if game.clock == switch:
            _turn_ghosts_round(tables, game, 0)


@inline_kernel
def _eat(tables: Tables, game: Game) -> None:
    if holds(game.pellets, game.pacman):
        take(game.pellets, game.pacman)
        game.pellets_left -= 1
        game.score += PELLET_POINTS
    else:
        take(game.capsules, game.pacman)
        game.capsules_left -= 1
        game.score += CAPSULE_POINTS
        game.ghosts_eaten = 0
        _turn_ghosts_round(tables, game, tables.rules.fright)
    game.idle_moves = 0
    game.food_eaten += 1
    _shorten_wait(tables, game, 1)
    if game.food_eaten in FRUIT_AFTER:
        game.fruit = tables.rules.fruit_rounds
    if game.pellets_left + game.capsules_left == 0:
        game.status = CLEARED


@inline_kernel
def _turn_ghosts_round(tables: Tables, game: Game, fright: int) -> None:
    for ghost in range(tables.rules.ghosts):
        if not game.eyes[ghost]:
            game.scared[ghost], game.reversing[ghost] = fright, True


@inline_kernel
def _shorten_wait(tables: Tables, game: Game, pellets: int) -> None:
    for ghost in range(tables.rules.ghosts):
        if game.waiting[ghost]:
            game.waiting[ghost] = max(game.waiting[ghost] - pellets, 0)
            return


@inline_kernel
def _speed_of(tables: Tables, game: Game, ghost: int) -> int:
    if game.waiting[ghost]:
        return 0
    if tables.places[game.at[ghost]].tunnel:
        return TUNNEL_SPEED
    return int(tables.rules.scared_speed if game.scared[ghost] else tables.rules.speed)


@inline_kernel
def _target_of(tables: Tables, game: Game, ghost: int) -> tuple[int, int]:
    corner = tables.rules.corner_row[ghost], tables.rules.corner_column[ghost]
    scatters = True
    for switch in tables.rules.switches:
        scatters ^= game.clock >= switch
    if scatters:
        return corner
    row, column = int64(tables.places[game.pacman].row), int64(tables.places[game.pacman].column)
    rows, columns = _AHEAD[game.facing]
    personality = ghost % personalities.PERSONALITIES
    if personality == PINK:
        return row + PINK_LEAD * rows, column + PINK_LEAD * columns
    if personality == CYAN:
        red = tables.places[game.at[RED]]
        return 2 * (row + CYAN_LEAD * rows) - red.row, 2 * (column + CYAN_LEAD * columns) - red.column
    place = tables.places[game.at[ghost]]
    if personality == ORANGE and (place.row - row) ** 2 + (place.column - column) ** 2 <= ORANGE_SHYNESS**2:
        return corner
    return row, column


@inline_kernel
def _run_home(tables: Tables, game: Game, ghost: int) -> None:
    for _ in range(EYES_SPEED // STEP):
        place = tables.places[game.at[ghost]]
        game.at[ghost], game.heading[ghost] = place.to[place.way_home[ghost]], place.way_home[ghost]
    game.progress[ghost], game.reversing[ghost] = CELL_CENTRE, False
    if tables.places[game.at[ghost]].way_home[ghost] == STAY:
        game.eyes[ghost], game.heading[ghost] = False, STAY


@inline_kernel
def _meet(game: Game, ghost: int) -> None:
    if game.at[ghost] != game.pacman or game.eyes[ghost]:
        return
    if game.scared[ghost]:
        points = GHOST_POINTS << min(game.ghosts_eaten, MOST_DOUBLINGS)
        game.score += points
        game.bounty += points
        game.ghosts_eaten += 1
        game.eyes[ghost], game.scared[ghost] = True, 0
        game.progress[ghost], game.reversing[ghost] = CELL_CENTRE, False
    elif game.status != CLEARED:
        game.status = CAUGHT
