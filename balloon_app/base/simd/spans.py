"""A *span* is as many rows of LANES as the processor works on at once: two with AVX-512, and otherwise one.

Kernels that are bound by arithmetic take a span at a time. The operators of `vectors.py` work on its `Lanes`,
which cannot be mixed with those of a single row.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core.registry import cpu_target

from balloon_app.base.jit import inline, primitive
from balloon_app.base.simd.access import gathering, joined, rows_of
from balloon_app.base.simd.vectors import (
    LANES,
    LanesType,
    Vec3,
    Vec3Type,
    lanes_ir,
    shuffle,
    splatting,
    vec3,
    xyz,
)

SPAN = 2 if "+avx512f" in cpu_target.target_context.codegen().magic_tuple()[2].split(",") else 1
WIDTH = SPAN * LANES


@primitive
def splat_span(_typing: Any, value: Any) -> Any:
    return splatting(value, WIDTH)


@primitive
def load_span(_typing: Any, array: Any, row: Any) -> Any:
    """Row `row` of a float32 array of shape (rows, WIDTH)."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        rows = rows_of(context, builder, signature, values, 0, lanes_ir(WIDTH))
        return builder.load(builder.gep(rows, [values[1]]), align=4)

    return LanesType(WIDTH)(array, types.intp), lower


@primitive
def gather_span(_typing: Any, points: Any, offsets: Any, row: Any) -> Any:
    """As `gather_at`, from offsets of shape (rows, WIDTH)."""
    return Vec3Type(WIDTH)(points, offsets, types.intp), gathering(ir.IntType(8), WIDTH)


def _places(context: Any, builder: Any, signature: Any, values: Any) -> list[Any]:
    rows = rows_of(context, builder, signature, values, 0, lanes_ir())
    return [builder.gep(rows, [row]) for row in values[1 : 1 + SPAN]]


@primitive
def load_rows(_typing: Any, array: Any, first: Any, second: Any) -> Any:
    """Two rows of LANES side by side, or the first alone if a span is one row."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        places = _places(context, builder, signature, values)
        return joined(builder, [builder.load(place, align=4) for place in places])

    return LanesType(WIDTH)(array, types.intp, types.intp), lower


@primitive
def store_rows(_typing: Any, array: Any, first: Any, second: Any, lanes: Any) -> Any:
    """The inverse of `load_rows`. If the two rows are one, it takes the first LANES."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> None:
        for number, place in reversed(list(enumerate(_places(context, builder, signature, values)))):
            picks = list(range(number * LANES, (number + 1) * LANES))
            builder.store(shuffle(builder, values[3], values[3], picks), place, 4)

    return types.void(array, types.intp, types.intp, lanes), lower


@inline
def load3_rows(array: Any, first: int, second: int) -> Vec3:
    x, y = load_rows(array, first, second), load_rows(array, first + 1, second + 1)
    return vec3(x, y, load_rows(array, first + 2, second + 2))


@inline
def store3_rows(array: Any, first: int, second: int, vector: Vec3) -> None:
    x, y, z = xyz(vector)
    store_rows(array, first, second, x)
    store_rows(array, first + 1, second + 1, y)
    store_rows(array, first + 2, second + 2, z)
