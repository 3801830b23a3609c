"""A whole layer of the network as one value, which LLVM keeps in whatever vector registers the machine has.

Numba vectorises a loop too, but writes every sum back to memory. These work only inside a kernel.
"""

from collections.abc import Callable
from typing import Any, NewType, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, register_model
from numpy.typing import NDArray

LANES = 256
_ALIGNMENT = 64
_INT32 = ir.IntType(32)

Vector = NewType("Vector", object)
Row = NDArray[np.int16] | NDArray[np.float32]
"""LANES numbers, side by side in memory."""
Record = Any


def new_record(layout: np.dtype[np.void]) -> Record:
    """Returns zeros that start on a cache line. A kernel is handed a record as a single pointer."""
    memory = np.zeros(layout.itemsize + _ALIGNMENT, np.uint8)
    start = -memory.ctypes.data % _ALIGNMENT
    return memory[start : start + layout.itemsize].view(layout)[0]


class _VectorType(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: object) -> None:
        self.dtype = dtype
        super().__init__(f"Vector({dtype})")


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: _VectorType) -> None:
        super().__init__(manager, kind, ir.VectorType(manager.lookup(kind.dtype).get_value_type(), LANES))


def _address(target: Any, builder: Any, kind: Any, row: object) -> object:
    data = target.make_array(kind)(target, builder, row).data
    return builder.bitcast(data, target.get_value_type(_VectorType(kind.dtype)).as_pointer())


def _shuffled(builder: Any, vector: object, lanes: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.Constant(ir.VectorType(_INT32, len(lanes)), lanes))


def _load(_context: object, row: Any) -> object:
    def generate(target: object, builder: Any, _signature: object, arguments: list[object]) -> object:
        return builder.load(_address(target, builder, row, arguments[0]), align=1)

    return _VectorType(row.dtype)(row), generate


def _store(_context: object, row: Any, _vector: object) -> object:
    def generate(target: Any, builder: Any, _signature: object, arguments: list[object]) -> object:
        builder.store(arguments[1], _address(target, builder, row, arguments[0]), align=1)
        return target.get_dummy_value()

    return types.void(row, _VectorType(row.dtype)), generate


def _repeat(_context: object, number: object) -> object:
    def generate(target: Any, builder: Any, signature: Any, arguments: list[object]) -> object:
        blank = target.get_value_type(signature.return_type)(None)
        return _shuffled(builder, builder.insert_element(blank, arguments[0], _INT32(0)), [0] * LANES)

    return _VectorType(number)(number), generate


def _lanewise(
    on_integers: Callable[..., object], on_floats: Callable[..., object]
) -> Callable[[Vector, Vector], Vector]:
    def operate(_context: object, left: Any, _right: object) -> object:
        def generate(_target: object, builder: object, _signature: object, arguments: list[object]) -> object:
            return (on_floats if left.dtype == types.float32 else on_integers)(builder, *arguments)

        return left(left, left), generate

    return cast(Callable[[Vector, Vector], Vector], intrinsic(operate))


def _extreme(comparison: str) -> Callable[[Vector, Vector], Vector]:
    return _lanewise(
        lambda builder, a, b: builder.select(builder.icmp_signed(comparison, a, b), a, b),
        lambda builder, a, b: builder.select(builder.fcmp_ordered(comparison, a, b), a, b),
    )


def _dot(_context: object, left: Any, _right: object) -> object:
    is_float = left.dtype == types.float32

    def generate(_target: object, builder: Any, _signature: object, arguments: list[object]) -> object:
        if is_float:
            terms, add = builder.fmul(*arguments), builder.fadd
        else:
            widened = (builder.sext(vector, ir.VectorType(_INT32, LANES)) for vector in arguments)
            terms, add = builder.mul(*widened), builder.add
            # Neighbours first: processors multiply and add such pairs in one instruction.
            terms = add(*(_shuffled(builder, terms, [*range(first, LANES, 2)]) for first in (0, 1)))
        while half := terms.type.count // 2:
            terms = add(*(_shuffled(builder, terms, [*range(first, first + half)]) for first in (0, half)))
        return builder.extract_element(terms, _INT32(0))

    return (types.float32 if is_float else types.int32)(left, left), generate


load: Callable[[Row], Vector] = intrinsic(_load)
store: Callable[[Row, Vector], None] = intrinsic(_store)
repeat: Callable[[np.int16 | np.float32], Vector] = intrinsic(_repeat)
dot: Callable[[Vector, Vector], float] = intrinsic(_dot)
add = _lanewise(ir.IRBuilder.add, ir.IRBuilder.fadd)
subtract = _lanewise(ir.IRBuilder.sub, ir.IRBuilder.fsub)
multiply = _lanewise(ir.IRBuilder.mul, ir.IRBuilder.fmul)
minimum, maximum = _extreme("<"), _extreme(">")
