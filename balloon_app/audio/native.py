"""What compiled audio code needs beyond plain numba: raw addresses, ordered counters, C entry points."""

import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
from numba import types
from numba.extending import intrinsic, register_jitable

from balloon_app.audio.layout import STATE

# A stage is compiled into the entry point that calls it, and cached with that.
stage = register_jitable(error_model="numpy", fastmath=True)


def source_checksum() -> int:
    """Numba notices changes to an entry point's own file only. Closing over this covers its stages too."""
    modules = ("layout", "native", "voices", "master")
    return zlib.crc32(b"".join(Path(__file__).with_name(f"{name}.py").read_bytes() for name in modules))


def entry_point(function: Callable[..., None], *arguments: Any) -> Any:
    """Compile `function` as a C function that never touches the interpreter."""
    signature = types.void(*arguments)
    try:
        return numba.cfunc(signature, cache=True, error_model="numpy")(function)
    except RuntimeError:  # No cache folder is writable.
        return numba.cfunc(signature, error_model="numpy")(function)


def _view_as(kind: Any) -> Any:
    def cast(typing_context: Any, address: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return builder.inttoptr(arguments[0], context.get_value_type(kind))

        return kind(types.int64), generate

    return intrinsic(cast)


state_at = _view_as(numba.from_dtype(STATE))
samples_at = _view_as(types.CPointer(types.int16))


@intrinsic
def load_acquire(typing_context: Any, address: Any) -> Any:
    """Read a counter, and see everything written before the matching store_release."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pointer = builder.inttoptr(arguments[0], context.get_value_type(types.CPointer(types.int64)))
        return builder.load_atomic(pointer, "acquire", 8)

    return types.int64(types.int64), generate


@intrinsic
def store_release(typing_context: Any, address: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pointer = builder.inttoptr(arguments[0], context.get_value_type(types.CPointer(types.int64)))
        builder.store_atomic(arguments[1], pointer, "release", 8)
        return context.get_dummy_value()

    return types.void(types.int64, types.int64), generate
