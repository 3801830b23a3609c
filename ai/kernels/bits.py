"""Single processor instructions that Numba does not offer by name."""

from collections.abc import Callable
from typing import Any

from numba import types
from numba.extending import intrinsic


def _popcount(_context: Any, value: Any) -> Any:
    def generate(_target: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return types.int64(types.uint64 if value == types.uint64 else types.int64), generate


def _zero_counter(instruction: str) -> Callable[[Any], int]:
    def count(_context: Any, value: Any) -> Any:
        def generate(target: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
            zero_is_undefined = target.get_constant(types.boolean, False)
            return getattr(builder, instruction)(arguments[0], zero_is_undefined)

        return types.int64(types.uint64 if value == types.uint64 else types.int64), generate

    counter: Callable[[Any], int] = intrinsic(count)
    return counter


# Each takes a 64-bit word, and works only inside a kernel. A zero word has 64 zeros.
popcount: Callable[[Any], int] = intrinsic(_popcount)
trailing_zeros = _zero_counter("cttz")
leading_zeros = _zero_counter("ctlz")
