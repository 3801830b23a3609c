"""The move generator: every placement that keys can reach, and the shortest way there.

It is a breadth-first search in which a whole layer of poses moves in a few integer operations, and it goes
only as deep as each question needs.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from games.tetris.board import ROW
from games.tetris.motion import SHIFTS, Motion, Spin, bit_of, poses_in
from games.tetris.pieces import PIECES, ROTATIONS, TURNS, Cells, Pose, cells_at, kicks, poses_covering

Keys = tuple[str, ...]
Layer = list[int]
"""A set of poses for each rotation."""

_LONGEST_OPEN_ROUTE = 10
"""Keys that take a piece from any column and rotation to any other."""
_TURN_STEPS = {
    piece: [
        [
            ((rotation + turn) % 4, [y * ROW + x for x, y in kicks(piece, rotation, turn)])
            for turn in TURNS.values()
        ]
        for rotation in ROTATIONS
    ]
    for piece in PIECES
}


class Route(NamedTuple):
    """Keys, each "down" a single row, and then a hard drop."""

    keys: Keys
    hard_rows: int


class Reach(Motion):
    def __init__(self, board: int, piece: str, start: Pose, *, shortcut: bool = True) -> None:
        super().__init__(board, piece)
        self.start = start
        first = [1 << bit_of(start) if rotation == start.rotation else 0 for rotation in ROTATIONS]
        self._layers = [first]
        self._seen = first
        # So far above the stack that no short route can touch it, the routes are those of any such board.
        level = _open_routes(piece, start) if shortcut else {}
        longest = len(next(reversed(level.values()), ()))
        self._open = level if board.bit_length() <= (start.y - longest) * ROW else {}
        self._keys: dict[Pose, Keys] = {start: ()} | self._open

    def routes(self) -> dict[tuple[Cells, Spin], Route]:
        """The shortest route to each placement."""
        routes: dict[tuple[Cells, Spin], Route] = {}
        for ending, route in self._endings():
            if ending not in routes or len(route.keys) < len(routes[ending].keys):
                routes[ending] = route
        return routes

    def allows(self, cells: Cells, spin: Spin, soft_rows: int, hard_rows: int) -> bool:
        """Whether the piece can lock so, with no more soft rows than the height that it lost on the way."""
        releases = [
            release
            for x, y, rotation in poses_covering(self.piece, cells)
            if self.fits(release := Pose(x, y + hard_rows, rotation))
            and self.fall(release) == hard_rows
            and soft_rows <= max(0, self.start.y - release.y)
        ]
        if releases and hard_rows == 0 and self._slots(1 << bit_of(releases[0])):
            return any(found == spin for found, _ in self._ways_into(releases[0]))
        is_known = any(release in self._keys for release in releases)
        return spin is None and (is_known or self._distance(releases) is not None)

    def level_routes(self) -> dict[Pose, Keys]:
        """The shortest way to each pose at the height of the start, nearest first."""
        return {
            pose: self._keys_to(pose, distance)
            for distance, layer in enumerate(islice(self._each_layer(), _LONGEST_OPEN_ROUTE + 1))
            for rotation, poses in enumerate(layer)
            for pose in poses_in(poses, rotation)
            if pose.y == self.start.y
        }

    def _endings(self) -> Iterator[tuple[tuple[Cells, Spin], Route]]:
        resting = [room & ~(room << ROW) for room in self.room]
        if self.piece == "O":
            resting = [poses if first else 0 for poses, first in zip(resting, self._layers[0], strict=True)]
        slots = [self._slots(poses) for poses in resting]
        unfound = list(resting)
        for pose, distance in self._releases(unfound):
            x, y, rotation = pose
            rows = self.fall(pose)
            landing = 1 << bit_of(pose) - rows * ROW
            if unfound[rotation] & landing and (rows or not slots[rotation] & landing):
                unfound[rotation] ^= landing
                cells = cells_at(self.piece, (x, y - rows, rotation))
                yield (cells, None), Route(self._keys_to(pose, distance), rows)
        for rotation in ROTATIONS:
            for slot in poses_in(slots[rotation], rotation):
                for spin, keys in self._ways_into(slot):
                    yield (cells_at(self.piece, slot), spin), Route(keys, 0)

    def _releases(self, unfound: Layer) -> Iterator[tuple[Pose, int]]:
        """Poses to drop from with their distances, nearest first, while some landing is `unfound`."""
        skipped = [0] * len(ROTATIONS)
        yield from ((pose, len(keys)) for pose, keys in self._open.items())
        for distance, layer in enumerate(self._each_layer()):
            if not any(unfound):
                return
            for rotation, poses in enumerate(layer):
                if fresh := poses & ~skipped[rotation]:
                    yield from ((pose, distance) for pose in poses_in(fresh, rotation))
                skipped[rotation] |= poses >> ROW  # The pose below lands in the same place.

    def _slots(self, poses: int) -> int:
        return poses & self.cornered() if self.piece == "T" else 0

    def _ways_into(self, slot: Pose) -> Iterator[tuple[Spin, Keys]]:
        """In a T-slot, the last key decides the spin."""
        if slot == self.start:
            yield None, ()
        for key, source, kick in self._sources(slot):
            if self._distance([source]) is not None:
                yield self.spin(slot, kick), (*self._keys_to(source), key)

    def _sources(self, pose: Pose) -> Iterator[tuple[str, Pose, int | None]]:
        """Each key and pose that leads here. This order makes routes turn first and descend last."""
        x, y, rotation = pose
        for key, (right, up) in reversed(SHIFTS.items()):
            if self.fits(source := Pose(x - right, y - up, rotation)):
                yield key, source, None
        for key, turn in TURNS.items():
            before = (rotation - turn) % 4
            for kick, (right, up) in enumerate(kicks(self.piece, before, turn)):
                source = Pose(x - right, y - up, before)
                if self.fits(source) and self.press(source, key) == (pose, kick):
                    yield key, source, kick

    def _keys_to(self, pose: Pose, distance: int | None = None) -> Keys:
        """The shortest way to a pose that can be reached."""
        if pose not in self._keys:
            previous = (distance or self._distance([pose]) or 0) - 1
            layer = self._layers[previous]
            for key, source, _ in self._sources(pose):
                if layer[source.rotation] >> bit_of(source) & 1:
                    self._keys[pose] = (*self._keys_to(source, previous), key)
                    break
        return self._keys[pose]

    def _distance(self, poses: Sequence[Pose]) -> int | None:
        """The fewest keys that reach any of these poses."""
        targets = [(pose.rotation, 1 << bit_of(pose)) for pose in poses]
        for distance, layer in enumerate(self._each_layer() if targets else ()):
            for rotation, target in targets:
                if layer[rotation] & target:
                    return distance
        return None

    def _each_layer(self) -> Iterator[Layer]:
        distance = 0
        while any(self._layers[distance]):
            yield self._layers[distance]
            distance += 1
            if distance == len(self._layers):
                self._grow()

    def _grow(self) -> None:
        room = self.room
        arrived = [0] * len(ROTATIONS)
        for rotation, poses in enumerate(self._layers[-1]):
            if not poses:
                continue
            arrived[rotation] |= (poses << 1 | poses >> 1 | poses >> ROW) & room[rotation]
            for target, steps in _TURN_STEPS[self.piece][rotation]:
                waiting = poses
                for step in steps:
                    turned = (waiting << step if step >= 0 else waiting >> -step) & room[target]
                    arrived[target] |= turned
                    waiting ^= turned >> step if step >= 0 else turned << -step
                    if not waiting:
                        break
        self._layers.append([new & ~seen for new, seen in zip(arrived, self._seen, strict=True)])
        self._seen = [new | seen for new, seen in zip(arrived, self._seen, strict=True)]


@lru_cache(256)
def _open_routes(piece: str, start: Pose) -> dict[Pose, Keys]:
    return Reach(0, piece, start, shortcut=False).level_routes()
