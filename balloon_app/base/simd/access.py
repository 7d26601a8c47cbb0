"""Moving Lanes and Vec3 values to and from arrays, or their addresses. Nothing here checks bounds."""

import math
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from balloon_app.base.jit import inline, primitive
from balloon_app.base.simd.vectors import (
    LANES,
    Lanes,
    LanesType,
    Vec3,
    Vec3Type,
    dot,
    if_less,
    lanes_ir,
    shuffle,
    vec3,
    xyz,
)

POINT_BYTES = 16
_XYZW_IR = ir.VectorType(ir.FloatType(), 4)
# Picks among four lanes of one operand and four of another, as the hardware's cheap shuffles work.
_INTERLEAVE_LOW, _INTERLEAVE_HIGH = (0, 4, 1, 5), (2, 6, 3, 7)
_PAIRS_LOW, _PAIRS_HIGH = (0, 1, 4, 5), (2, 3, 6, 7)


def rows_of(context: Any, builder: Any, signature: Any, values: Any, argument: int, row_type: Any) -> Any:
    """An argument's data as a pointer to rows of `row_type`."""
    if isinstance(signature.args[argument], types.Integer):
        return builder.inttoptr(values[argument], row_type.as_pointer())
    array = context.make_array(signature.args[argument])(context, builder, values[argument])
    return builder.bitcast(array.data, row_type.as_pointer())


def joined(builder: Any, parts: list[Any]) -> Any:
    """One vector from one, two or four."""
    while len(parts) > 1:
        both = list(range(2 * parts[0].type.count))
        parts = [shuffle(builder, parts[i], parts[i + 1], both) for i in range(0, len(parts), 2)]
    return parts[0]


def _in_fours(builder: Any, first: Any, second: Any, picks: tuple[int, ...]) -> Any:
    width = first.type.count
    lanes = [start + pick % 4 + pick // 4 * width for start in range(0, width, 4) for pick in picks]
    return shuffle(builder, first, second, lanes)


def _transpose(builder: Any, rows: list[Any]) -> list[Any]:
    """Transpose the 4×4 matrices that lie side by side in four rows."""
    low = [_in_fours(builder, rows[i], rows[i + 1], _INTERLEAVE_LOW) for i in (0, 2)]
    high = [_in_fours(builder, rows[i], rows[i + 1], _INTERLEAVE_HIGH) for i in (0, 2)]
    return [
        _in_fours(builder, half[0], half[1], pairs)
        for half in (low, high)
        for pairs in (_PAIRS_LOW, _PAIRS_HIGH)
    ]


@primitive
def load(_typing: Any, array: Any, row: Any) -> Any:
    """Row `row` of a float32 array of shape (rows, LANES)."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(
            builder.gep(rows_of(context, builder, signature, values, 0, lanes_ir()), [values[1]]), align=4
        )

    return LanesType()(array, types.intp), lower


@primitive
def store(_typing: Any, array: Any, row: Any, lanes: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(
            values[2],
            builder.gep(rows_of(context, builder, signature, values, 0, lanes_ir()), [values[1]]),
            4,
        )

    return types.void(array, types.intp, lanes), lower


def gathering(unit: Any, width: int = LANES) -> Any:
    """Single loads and a transpose beat the hardware's gather."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        source = rows_of(context, builder, signature, values, 0, unit)
        table = rows_of(context, builder, signature, values, 1, ir.ArrayType(ir.IntType(32), width))
        picks = [builder.load(builder.gep(table, [values[2], ir.IntType(32)(lane)])) for lane in range(width)]
        places = [builder.bitcast(builder.gep(source, [pick]), _XYZW_IR.as_pointer()) for pick in picks]
        loaded = [builder.load(place, align=4) for place in places]
        rows = [joined(builder, loaded[lane::4]) for lane in range(4)]
        return cgutils.pack_array(builder, _transpose(builder, rows)[:3])

    return lower


@primitive
def gather(_typing: Any, points: Any, indices: Any, row: Any) -> Any:
    """points[indices[row]], from xyzw points."""
    return Vec3Type(LANES)(points, indices, types.intp), gathering(_XYZW_IR)


@primitive
def gather_at(_typing: Any, points: Any, offsets: Any, row: Any) -> Any:
    """The same from indices times POINT_BYTES, which saves eight shifts."""
    return Vec3Type(LANES)(points, offsets, types.intp), gathering(ir.IntType(8))


def _points(builder: Any, vector: Any) -> list[Any]:
    """Each lane of a Vec3 as an xyzw point."""
    rows = _transpose(builder, [builder.extract_value(vector, axis) for axis in (0, 1, 2, 2)])
    return [
        shuffle(builder, rows[lane % 4], rows[lane % 4], [lane // 4 * 4 + offset for offset in range(4)])
        for lane in range(LANES)
    ]


@primitive
def scatter(_typing: Any, points: Any, first: Any, vector: Any) -> Any:
    """Write eight consecutive xyzw points."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> None:
        target = builder.gep(rows_of(context, builder, signature, values, 0, _XYZW_IR), [values[1]])
        for lane, point in enumerate(_points(builder, values[2])):
            builder.store(point, builder.gep(target, [ir.IntType(32)(lane)]), 4)

    return types.void(points, types.intp, vector), lower


@primitive
def scatter_to(_typing: Any, points: Any, indices: Any, row: Any, vector: Any) -> Any:
    """The inverse of `gather`."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> None:
        target = rows_of(context, builder, signature, values, 0, _XYZW_IR)
        table = rows_of(context, builder, signature, values, 1, ir.ArrayType(ir.IntType(32), LANES))
        for lane, point in enumerate(_points(builder, values[3])):
            pick = builder.load(builder.gep(table, [values[2], ir.IntType(32)(lane)]))
            builder.store(point, builder.gep(target, [pick]), 4)

    return types.void(points, indices, types.intp, vector), lower


@primitive
def peek(_typing: Any, array: Any, index: Any) -> Any:
    """array.flat[index], as a Vec3 whose components lie LANES apart."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        first = builder.gep(rows_of(context, builder, signature, values, 0, ir.FloatType()), [values[1]])
        parts = [builder.load(builder.gep(first, [ir.IntType(32)(axis * LANES)])) for axis in range(3)]
        return cgutils.pack_array(builder, [builder.fpext(part, ir.DoubleType()) for part in parts])

    return Vec3Type(0)(array, types.intp), lower


@primitive
def peek_number(_typing: Any, array: Any, index: Any) -> Any:
    """array.flat[index]."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(
            builder.gep(rows_of(context, builder, signature, values, 0, ir.FloatType()), [values[1]])
        )

    return types.float32(array, types.intp), lower


@primitive
def poke(_typing: Any, array: Any, index: Any, vector: Any) -> Any:
    """The inverse of `peek`."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> None:
        first = builder.gep(rows_of(context, builder, signature, values, 0, ir.FloatType()), [values[1]])
        for axis in range(3):
            part = builder.fptrunc(builder.extract_value(values[2], axis), ir.FloatType())
            builder.store(part, builder.gep(first, [ir.IntType(32)(axis * LANES)]))

    return types.void(array, types.intp, vector), lower


@inline
def load3(array: Any, row: int) -> Vec3:
    return vec3(load(array, row), load(array, row + 1), load(array, row + 2))


@inline
def store3(array: Any, row: int, vector: Vec3) -> None:
    x, y, z = xyz(vector)
    store(array, row, x)
    store(array, row + 1, y)
    store(array, row + 2, z)


@inline
def read(triple: Any) -> Vec3:
    return vec3(triple[0], triple[1], triple[2])


@inline
def write(triple: Any, vector: Vec3) -> None:
    triple[0], triple[1], triple[2] = xyz(vector)


@inline
def length(vector: Vec3) -> float:
    return math.sqrt(dot(vector, vector))


@inline
def at_most(vector: Vec3, limit: float) -> Vec3:
    """The vector, shortened to `limit` if it is longer."""
    squared = dot(vector, vector)
    return vector * (limit / math.sqrt(squared)) if squared > limit * limit else vector


@inline
def maximum(left: Lanes, right: Lanes) -> Lanes:
    return if_less(left, right, right, left)


@inline
def minimum(left: Lanes, right: Lanes) -> Lanes:
    return if_less(left, right, left, right)


@inline
def direction(vector: Vec3) -> Vec3:
    """The unit vector; up, if there is no direction."""
    size = length(vector)
    return vector / size if size > 1e-30 else vec3(0, 1, 0)
