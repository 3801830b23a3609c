"""The course's `util`: containers, a counter, and sampling."""

import heapq
import random
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from importlib import import_module
from types import ModuleType
from typing import Generic, NoReturn, Self, TypeVar

T = TypeVar("T")
K = TypeVar("K", bound=Hashable)
Point = tuple[float, float]


class Stack(Generic[T]):
    def __init__(self) -> None:
        self.list: list[T] = []

    def push(self, item: T) -> None:
        self.list.append(item)

    def pop(self) -> T:
        return self.list.pop()

    def isEmpty(self) -> bool:
        return not self.list


class Queue(Stack[T]):
    def push(self, item: T) -> None:
        self.list.insert(0, item)  # Students' code reads `list`, and expects the oldest item last.


class PriorityQueue(Generic[T]):
    """Pops the item of lowest priority, and of equal ones the oldest."""

    def __init__(self) -> None:
        self.heap: list[tuple[float, int, T]] = []
        self.count = 0

    def push(self, item: T, priority: float) -> None:
        heapq.heappush(self.heap, (priority, self.count, item))
        self.count += 1

    def pop(self) -> T:
        return heapq.heappop(self.heap)[-1]

    def isEmpty(self) -> bool:
        return not self.heap

    def update(self, item: T, priority: float) -> None:
        """Lowers an item's priority, or adds the item."""
        place = next((place for place, entry in enumerate(self.heap) if entry[-1] == item), None)
        if place is None:
            PriorityQueue.push(self, item, priority)
        elif priority < self.heap[place][0]:
            self.heap[place] = priority, self.heap[place][1], item
            heapq.heapify(self.heap)


class PriorityQueueWithFunction(PriorityQueue[T]):
    def __init__(self, priorityFunction: Callable[[T], float]) -> None:
        super().__init__()
        self.priorityFunction = priorityFunction

    def push(self, item: T) -> None:  # type: ignore[override]
        super().push(item, self.priorityFunction(item))


class Counter(dict[K, float]):
    """Numbers by key. Looking up a missing key adds it, with 0."""

    def __missing__(self, key: K) -> float:
        return self.setdefault(key, 0)

    def incrementAll(self, keys: Iterable[K], count: float) -> None:
        for key in keys:
            self[key] += count

    def argMax(self) -> K | None:
        return max(self, key=self.__getitem__, default=None)

    def sortedKeys(self) -> list[K]:
        return sorted(self, key=self.__getitem__, reverse=True)

    def totalCount(self) -> float:
        return sum(self.values())

    def normalize(self) -> None:
        if total := self.totalCount():
            self.divideAll(total)

    def divideAll(self, divisor: float) -> None:
        self.update({key: value / divisor for key, value in self.items()})

    def copy(self) -> Self:
        return type(self)(self)

    def __mul__(self, other: Mapping[K, float]) -> float:
        """Returns the dot product."""
        return sum(value * other[key] for key, value in self.items() if key in other)

    def __add__(self, other: Mapping[K, float]) -> "Counter[K]":
        return Counter({key: self.get(key, 0) + other.get(key, 0) for key in (*self, *other)})

    def __sub__(self, other: Mapping[K, float]) -> "Counter[K]":
        return self + {key: -value for key, value in other.items()}


def manhattanDistance(xy1: Point, xy2: Point) -> float:
    return abs(xy1[0] - xy2[0]) + abs(xy1[1] - xy2[1])


def nearestPoint(pos: Point) -> tuple[int, int]:
    return int(pos[0] + 0.5), int(pos[1] + 0.5)


def sign(x: float) -> int:
    return -1 if x < 0 else 1


def arrayInvert(array: Sequence[Sequence[T]]) -> list[list[T]]:
    return [list(line) for line in zip(*array, strict=True)]


def matrixAsList(matrix: Sequence[Sequence[object]], value: object = True) -> list[tuple[int, int]]:
    return [(x, y) for x, line in enumerate(matrix) for y, cell in enumerate(line) if cell == value]


def normalize(vectorOrCounter: Counter[K] | Sequence[float]) -> Counter[K] | list[float]:
    """Returns a copy that sums to 1, unless it sums to 0."""
    if isinstance(vectorOrCounter, Counter):
        (scaled := vectorOrCounter.copy()).normalize()
        return scaled
    total = sum(vectorOrCounter) or 1
    return [value / total for value in vectorOrCounter]


def nSample(distribution: Sequence[float], values: Sequence[T], n: int) -> list[T]:
    return random.choices(values, distribution, k=n)


def sample(distribution: Mapping[T, float] | Sequence[float], values: Sequence[T] = ()) -> T:
    if isinstance(distribution, Mapping):
        return nSample(list(distribution.values()), list(distribution), 1)[0]
    return nSample(distribution, values, 1)[0]


def sampleFromCounter(ctr: Mapping[T, float]) -> T:
    return sample(ctr)


def chooseFromDistribution(distribution: Mapping[T, float] | Sequence[tuple[float, T]]) -> T:
    if isinstance(distribution, Mapping):
        return sample(distribution)
    return sample([share for share, _ in distribution], [value for _, value in distribution])


def getProbability(value: T, distribution: Sequence[float], values: Sequence[T]) -> float:
    return sum(share for share, each in zip(distribution, values, strict=False) if each == value)


def flipCoin(p: float) -> bool:
    return random.random() < p


def raiseNotDefined() -> NoReturn:
    raise NotImplementedError("this part has not been written yet")


def lookup(name: str, namespace: Mapping[str, object]) -> object:
    """Returns what a name means in the namespace, or else in one of its modules."""
    module, _, attribute = name.rpartition(".")
    if module:
        return getattr(import_module(module), attribute)
    for scope in (namespace, *(vars(each) for each in namespace.values() if isinstance(each, ModuleType))):
        if name in scope:
            return scope[name]
    raise NameError(f"there is no function or class called {name}")
