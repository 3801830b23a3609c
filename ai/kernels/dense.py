"""A network's layer as vector instructions. Numba unrolls so short a loop, and leaves it scalar."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic


def _dense_relu(_context: object, inputs: Any, weights: Any, bias: Any, outputs: Any) -> object:
    sources, units = weights.shape
    vector, lane = ir.VectorType(ir.FloatType(), units), ir.IntType(32)
    zeros, first_lane = ir.Constant(vector, None), ir.Constant(ir.VectorType(lane, units), None)

    def generate(target: Any, builder: Any, signature: Any, arguments: list[object]) -> object:
        values, *rest = (
            target.make_array(kind)(target, builder, array).data
            for kind, array in zip(signature.args, arguments, strict=True)
        )
        rows, start, result = (builder.bitcast(data, vector.as_pointer()) for data in rest)
        # Two running sums, so that an addition need not wait for the one before.
        sums = [builder.load(start, align=4), zeros]
        for source in range(sources):
            value = builder.load(cgutils.gep_inbounds(builder, values, source))
            spread = builder.shuffle_vector(builder.insert_element(zeros, value, lane(0)), zeros, first_lane)
            row = builder.load(cgutils.gep_inbounds(builder, rows, source), align=4)
            sums[source % 2] = builder.fadd(sums[source % 2], builder.fmul(spread, row))
        total = builder.fadd(*sums)
        builder.store(builder.select(builder.fcmp_ordered(">", total, zeros), total, zeros), result, align=4)
        return target.get_dummy_value()

    return types.void(inputs, weights, bias, outputs), generate


dense_relu: Callable[[object, object, object, object], None] = intrinsic(_dense_relu)
"""Sets `outputs` to max(inputs @ weights + bias, 0).

All four are float32 fields of a record, so that their shapes are known. The outputs number a power of two.
"""
