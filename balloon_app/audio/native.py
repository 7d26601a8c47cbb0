"""What compiled audio code needs beyond plain numba: raw addresses and ordered counters."""

from typing import Any

import numba
from numba import types
from numba.extending import intrinsic, register_jitable

from balloon_app.audio.layout import STATE

operation: Any = intrinsic  # called without the typing context that its definition takes
# A stage is compiled into the entry point that calls it, and cached with that. None allocates.
stage = register_jitable(error_model="numpy", fastmath=True, _nrt=False)


def _word_at(context: Any, builder: Any, address: Any) -> Any:
    return builder.inttoptr(address, context.get_value_type(types.CPointer(types.int64)))


@operation
def state_at(typing_context: Any, address: Any) -> Any:
    record = numba.from_dtype(STATE)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.inttoptr(arguments[0], context.get_value_type(record))

    return record(types.int64), generate


@operation
def load_unaligned(typing_context: Any, address: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_word_at(context, builder, arguments[0]), align=1)

    return types.int64(types.int64), generate


@operation
def load_acquire(typing_context: Any, address: Any) -> Any:
    """Read a counter, and see everything written before the matching store_release."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load_atomic(_word_at(context, builder, arguments[0]), "acquire", 8)

    return types.int64(types.int64), generate


@operation
def store_release(typing_context: Any, address: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store_atomic(arguments[1], _word_at(context, builder, arguments[0]), "release", 8)
        return context.get_dummy_value()

    return types.void(types.int64, types.int64), generate
