"""Decorators for kernels that only other kernels call. They halve the time that compiling takes."""

from typing import Any, cast

import numba

from ai.kernels.compiler import F


def inner_kernel(function: F) -> F:
    """Cannot be called from Python, allocates nothing, and is cached as part of its callers."""
    return _compile(function)


def inner_inline(function: F) -> F:
    """An `inner_kernel` that is always merged into its callers."""
    return _compile(function, forceinline=True)


def _compile(function: F, **options: Any) -> F:
    no_wrappers = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    dispatcher = numba.njit(_nrt=False, error_model="numpy", **no_wrappers, **options)(function)
    # Numba would compile the function once more for each constant that it is called with.
    template = dispatcher.get_call_template
    dispatcher.get_call_template = lambda args, kws: template(tuple(map(numba.types.unliteral, args)), kws)
    return cast(F, dispatcher)
