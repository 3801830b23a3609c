"""Operations that Numba does not offer by name. They work only inside a kernel.

An intrinsic is given its arguments' types, and returns its signature with a function that writes LLVM code.
"""

from collections.abc import Callable
from typing import Any, cast

from numba import types
from numba.core import cgutils
from numba.extending import intrinsic


def _bit_counter(instruction: str, *flags: bool) -> Callable[[object], int]:
    def generate(target: Any, builder: Any, _signature: object, arguments: list[object]) -> object:
        constants = (target.get_constant(types.boolean, flag) for flag in flags)
        return getattr(builder, instruction)(*arguments, *constants)

    def count(_context: object, word: object) -> object:
        return types.int64(types.uint64 if word == types.uint64 else types.int64), generate

    return cast(Callable[[object], int], intrinsic(count))


def _copy_record(_context: object, destination: object, source: Any) -> object:
    def generate(target: Any, builder: object, _signature: object, arguments: list[object]) -> object:
        cgutils.raw_memcpy(builder, *arguments, target.get_constant(types.intp, source.size), 1)
        return target.get_dummy_value()

    return types.void(destination, source), generate


# Each takes a 64-bit word. The flag says that a zero word is defined: it has 64 zeros.
popcount = _bit_counter("ctpop")
trailing_zeros = _bit_counter("cttz", False)
leading_zeros = _bit_counter("ctlz", False)

copy_record: Callable[[object, object], None] = intrinsic(_copy_record)
"""Copies the second record over the first. Numba's own assignment would go byte by byte."""
