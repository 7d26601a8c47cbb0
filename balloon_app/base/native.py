"""What kernels need of the machine: memory of a size that is found as they run, and shared counters."""

import ctypes
import sys
from typing import Any

import numpy as np
from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.extending import register_jitable

from balloon_app.base.jit import inline, primitive

CACHE_LINE = 64  # bytes


def _external(name: str, function: Any, signature: Any) -> Any:
    binding.add_symbol(name, ctypes.cast(function, ctypes.c_void_p).value)
    return types.ExternalFunction(name, signature)


if sys.platform == "win32":
    _YIELD = ctypes.windll.kernel32.SwitchToThread
else:
    _YIELD = ctypes.CDLL(None).sched_yield

# A part of a `c_function`, compiled into it and cached with it. It cannot allocate.
c_stage = register_jitable(error_model="numpy", fastmath=True, _nrt=False)

widen: Any = np.int64  # An int32 argument would compile a stage a second time.

# Python's raw allocator needs no GIL. Both take 0 for no memory.
reallocate = _external(
    "balloon_reallocate", ctypes.pythonapi.PyMem_RawRealloc, types.int64(types.int64, types.int64)
)
release = _external("balloon_release", ctypes.pythonapi.PyMem_RawFree, types.void(types.int64))
give_way = _external("balloon_give_way", _YIELD, types.void())  # to any other thread that can run


@primitive
def fetch_add(_typing: Any, counters: Any, index: Any, amount: Any) -> Any:
    """Add to an int64 as one step, and return what it was. Whoever reads it sees earlier writes."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        data = context.make_array(signature.args[0])(context, builder, values[0]).data
        return builder.atomic_rmw("add", builder.gep(data, [values[1]]), values[2], "acq_rel")

    return types.int64(counters, types.int64, types.int64), lower


@primitive
def lowest_bit(_typing: Any, bits: Any) -> Any:
    """The place of the lowest bit that is set."""
    return types.int64(types.int64), lambda _c, builder, _s, values: builder.cttz(values[0], ir.IntType(1)(1))


@primitive
def _prefetch_line(_typing: Any, address: Any) -> Any:
    def lower(_context: Any, builder: Any, _signature: Any, values: Any) -> None:
        pointer, number = ir.IntType(8).as_pointer(), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [pointer, number, number, number])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        to_read, second_level, data = number(0), number(2), number(1)
        builder.call(function, [builder.inttoptr(values[0], pointer), to_read, second_level, data])

    return types.void(types.int64), lower


@inline
def prefetch(address: int, size: int) -> None:
    """Ask for these bytes without waiting for them. Any address will do.

    A processor drops what it has no room to follow, so ask for a kilobyte or two at a time.
    """
    for offset in range(0, size + CACHE_LINE - 1, CACHE_LINE):
        _prefetch_line(address + offset)


def _word_at(context: Any, builder: Any, address: Any) -> Any:
    return builder.inttoptr(address, context.get_value_type(types.CPointer(types.int64)))


@primitive
def load_unaligned(_typing: Any, address: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_word_at(context, builder, values[0]), align=1)

    return types.int64(types.int64), lower


@primitive
def load_acquire(_typing: Any, address: Any) -> Any:
    """Read a counter, and see everything written before the matching store_release."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load_atomic(_word_at(context, builder, values[0]), "acquire", 8)

    return types.int64(types.int64), lower


@primitive
def store_release(_typing: Any, address: Any, value: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        builder.store_atomic(values[1], _word_at(context, builder, values[0]), "release", 8)
        return context.get_dummy_value()

    return types.void(types.int64, types.int64), lower
