"""Records and arrays by address: each thing owns its memory, and kernels are told where it is.

So a world grows without copying anything, and things that are alike share their tables. Nothing here checks
bounds or keeps memory alive. The solver's `Storage` does the latter.
"""

from functools import cache
from typing import Any, TypeAlias

import numpy as np
from numba import from_dtype, njit, typeof, types
from numba.core import cgutils

from balloon_app.base.jit import primitive

Array: TypeAlias = Any
Record: TypeAlias = Any  # one element of a structured array

VECTOR = (np.float64, (3,))
MATRIX = (np.float64, (3, 3))
ADDRESS = np.int64


def record_type(**fields: Any) -> np.dtype[np.void]:
    return np.dtype(list(fields.items()), align=True)


# Without its runtime, numba lets no function return an array. One marked thus is pasted into its callers.
array_getter: Any = njit(inline="always")


@primitive
def record_at(_typing: Any, address: Any, dtype: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.inttoptr(values[0], context.get_value_type(signature.return_type))

    return dtype.dtype(types.int64, dtype), lower


@primitive
def array_at(_typing: Any, address: Any, shape: Any, dtype: Any) -> Any:
    """As numba's `carray`, from a number."""
    sides = getattr(shape, "types", (shape,))
    kind = types.Array(dtype.dtype, len(sides), "C")

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        counts = (
            cgutils.unpack_tuple(builder, values[1]) if isinstance(shape, types.BaseTuple) else values[1:2]
        )
        counts = [context.cast(builder, *pair, types.intp) for pair in zip(counts, sides, strict=True)]
        array = context.make_array(kind)(context, builder)
        strides = [
            context.get_constant(types.intp, context.get_abi_sizeof(context.get_data_type(kind.dtype)))
        ]
        for count in counts[:0:-1]:
            strides.insert(0, builder.mul(strides[0], count))
        data = builder.inttoptr(values[0], array.data.type)
        context.populate_array(
            array, data=data, shape=counts, strides=strides, itemsize=strides[-1], meminfo=None
        )
        return array._getvalue()

    return kind(types.int64, shape, dtype), lower


@primitive
def call_linked(_typing: Any, address: Any, *arguments: Any) -> Any:
    """Call a kernel that returns nothing by its `address_of`, so that it is compiled only if it is used."""
    kinds = [types.unliteral(kind) for kind in arguments]

    def lower(context: Any, builder: Any, _signature: Any, values: Any) -> None:
        function = context.call_conv.get_function_type(types.none, kinds)
        callee = builder.inttoptr(values[0], function.as_pointer())
        context.call_conv.call_function(
            builder, callee, types.none, kinds, cgutils.unpack_tuple(builder, values[1])
        )

    return types.void(types.int64, types.StarArgTuple.from_types(kinds)), lower


@cache
def _record_type(layout: np.dtype[Any]) -> Any:
    """Kept, as numba takes 5 ms to work it out, and a changing shape asks on every tick."""
    return from_dtype(layout)


def address_of(kernel: Any, *arguments: Any) -> int:
    """Compile a lean kernel, or load it, for arguments like these. `call_linked` must pass the same types."""
    kinds = tuple(_record_type(one.dtype) if isinstance(one, np.void) else typeof(one) for one in arguments)
    if kinds not in kernel.overloads:
        kernel.compile(kinds)
    compiled = kernel.overloads[kinds]
    return int(compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name))
