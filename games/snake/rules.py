"""The rules of Snake."""

from games.chance import Random, pick_free_cell
from games.errors import validated
from games.grid import DIRECTIONS, OPPOSITE, Cell, Direction
from games.rules import Effects, Outcome, Position, Rules, Scalar, Settings
from games.snake.models import SnakePosition, SnakeSettings
from games.snake.state import SnakeState, pack

IDLE_LAPS = 4
"""A snake counts as going nowhere once it could have toured the board this often without eating."""

_ACTIONS: dict[Direction | None, tuple[Direction, ...]] = {
    None: DIRECTIONS,
    **{heading: tuple(way for way in DIRECTIONS if way != OPPOSITE[heading]) for heading in DIRECTIONS},
}


class SnakeRules(Rules[SnakeState, Direction]):
    name = "snake"
    keyframe_interval = 1000
    settings_model = SnakeSettings

    def start(self, rng: Random, **settings: object) -> SnakeState:
        chosen = validated(SnakeSettings, settings, "settings")
        packed = starting_body(chosen.width, chosen.height, chosen.start_length)
        state = SnakeState(chosen.width, chosen.height, packed, None, draws=1)
        return state._replace(apple=_new_apple(state, rng))

    def actions(self, state: SnakeState) -> tuple[Direction, ...]:
        return () if state.crash or state.apple is None else _ACTIONS[state.heading]

    def step(self, state: SnakeState, action: Direction, rng: Random) -> SnakeState:
        after = self._moved(state, action)
        return after._replace(apple=_new_apple(after, rng)) if after.draws > state.draws else after

    def successors(self, state: SnakeState, action: Direction) -> list[tuple[float, SnakeState]]:
        after = self._moved(state, action)
        if after.draws == state.draws:
            return [(1.0, after)]
        taken = set(after.body)
        free = [cell for cell in after.grid.cells if cell not in taken]
        return [(1 / len(free), after._replace(apple=cell)) for cell in free]

    def _moved(self, state: SnakeState, action: Direction) -> SnakeState:
        """The state after a move, but for a new apple, which is due if `draws` rose."""
        if action not in self.actions(state):
            raise self.refusal(state, action)
        width, height, packed, apple, score, _, moves, idle_moves, draws = state
        target = state.landing(action)
        if target is None:
            return state._replace(crash=action, moves=moves + 1, idle_moves=idle_moves + 1)
        if divmod(target, width) != apple:
            packed = chr(target) + packed[:-1]
            return SnakeState(width, height, packed, apple, score, None, moves + 1, idle_moves + 1, draws)
        packed = chr(target) + packed
        has_room = len(packed) < state.area
        return SnakeState(width, height, packed, None, score + 1, None, moves + 1, 0, draws + has_room)

    def outcome(self, state: SnakeState) -> Outcome | None:
        if state.crash:
            return "loss"
        return "win" if state.apple is None else None

    def position(self, state: SnakeState) -> Position:
        return {
            "width": state.width,
            "height": state.height,
            "body": list(map(list, state.body)),
            "apple": list(state.apple) if state.apple else None,
            "score": state.score,
            "crash": state.crash,
            "moves": state.moves,
            "idle_moves": state.idle_moves,
            "draws": state.draws,
        }

    def parse(self, position: object) -> SnakeState:
        fields = dict(validated(SnakePosition, position, "position"))
        return SnakeState(packed=pack(fields.pop("body"), fields["width"]), **fields)

    def stats(self, state: SnakeState) -> dict[str, int]:
        return {"length": len(state.packed)}

    def settings(self, state: SnakeState) -> dict[str, Scalar]:
        board: dict[str, Scalar] = {"width": state.width, "height": state.height}
        start_length = len(state.packed) - state.score
        return {**board, "start_length": start_length} if 1 <= start_length <= state.width else board

    def idle_limit(self, state: SnakeState) -> int:
        return IDLE_LAPS * state.area

    def ceilings(self, settings: Settings) -> dict[str, int]:
        if "start_length" not in settings:  # As for a start in mid-game, whose score may be anything.
            return {}
        width, height, length = (int(settings[name] or 0) for name in ("width", "height", "start_length"))
        return {"length": width * height, "score": width * height - length}

    def effects(self, before: SnakeState, action: Direction, after: SnakeState) -> Effects:
        return {"ate": after.score > before.score}


def starting_body(width: int, height: int, length: int) -> str:
    """A straight snake in the middle row, heading right."""
    head = max(width // 2, length - 1)
    return pack([(height // 2, head - behind) for behind in range(length)], width)


def _new_apple(state: SnakeState, rng: Random) -> Cell:
    return divmod(pick_free_cell(rng, state.area, lambda cell: chr(cell) not in state.packed), state.width)
