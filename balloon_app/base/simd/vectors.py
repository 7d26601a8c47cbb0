"""Two value types for kernels, with the usual operators.

`Lanes` is eight float32 numbers worked on at once. It is a portable LLVM vector, which becomes AVX on x86 and
pairs of NEON registers on Arm. `Vec3` is x, y and z: either three float64 numbers or three `Lanes`. Mixing
the kinds copies the narrow one into every lane. The same operators serve the wider `Lanes` of `spans.py`.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from balloon_app.base.jit import primitive

LANES = 8

# These exist only in compiled code, so mypy has nothing to check them against.
Lanes: TypeAlias = Any
Vec3: TypeAlias = Any

_FUSE = ("contract",)  # Allow multiply-add, but no reordering or approximation.


def lanes_ir(width: int = LANES) -> ir.VectorType:
    return ir.VectorType(ir.FloatType(), width)


class LanesType(types.Type):
    def __init__(self, width: int = LANES) -> None:
        self.width = width
        super().__init__(f"Lanes{width}")


class Vec3Type(types.Type):
    def __init__(self, width: int) -> None:
        """A width of 0 is for three float64 numbers."""
        self.width = width
        super().__init__(f"Vec3[Lanes{width}]" if width else "Vec3")


@register_model(LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: LanesType) -> None:
        super().__init__(manager, kind, lanes_ir(kind.width))


@register_model(Vec3Type)
class _Vec3Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Vec3Type) -> None:
        super().__init__(
            manager, kind, ir.ArrayType(lanes_ir(kind.width) if kind.width else ir.DoubleType(), 3)
        )


def shuffle(builder: Any, first: Any, second: Any, picks: list[int]) -> Any:
    return builder.shuffle_vector(
        first, second, ir.Constant(ir.VectorType(ir.IntType(32), len(picks)), picks)
    )


def _width(*kinds: Any) -> int:
    return max((kind.width for kind in kinds if isinstance(kind, LanesType | Vec3Type)), default=0)


def _result(*kinds: Any, vector: bool) -> Any:
    width = _width(*kinds)
    return Vec3Type(width) if vector else LanesType(width) if width else types.float64


def _components(context: Any, builder: Any, value: Any, kind: Any, width: int) -> list[Any]:
    """Three LLVM values of the given width; a number or Lanes is repeated."""
    if isinstance(kind, Vec3Type):
        parts = [builder.extract_value(value, axis) for axis in range(3)]
    else:
        parts = [value if _width(kind) else context.cast(builder, value, kind, types.float64)] * 3
    if width and not _width(kind):
        empty, lane = ir.Constant(lanes_ir(width), ir.Undefined), ir.IntType(32)(0)
        firsts = [
            builder.insert_element(empty, builder.fptrunc(part, ir.FloatType()), lane) for part in parts
        ]
        parts = [shuffle(builder, first, first, [0] * width) for first in firsts]
    return parts


def _lowering(formula: Callable[..., list[Any]]) -> Callable[..., Any]:
    """Wrap a formula on components, of which a result that is no Vec3 keeps the first."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        width = _width(*signature.args, signature.return_type)
        operands = [
            _components(context, builder, *pair, width) for pair in zip(values, signature.args, strict=True)
        ]
        parts = formula(builder, *operands)
        return cgutils.pack_array(builder, parts) if isinstance(signature.return_type, Vec3Type) else parts[0]

    return lower


def _define_operator(symbol: Callable[..., Any], instruction: str) -> None:
    @type_callable(symbol)
    def infer(_context: Any) -> Any:
        def typer(left: Any, right: Any) -> Any:
            if not any(isinstance(kind, LanesType | Vec3Type) for kind in (left, right)):
                return None
            return _result(left, right, vector=isinstance(left, Vec3Type) or isinstance(right, Vec3Type))

        return typer

    def formula(builder: Any, left: list[Any], right: list[Any]) -> list[Any]:
        return [getattr(builder, instruction)(a, b, flags=_FUSE) for a, b in zip(left, right, strict=True)]

    for ours in (LanesType, Vec3Type):
        lower_builtin(symbol, types.Number, ours)(_lowering(formula))
        for other in (LanesType, Vec3Type, types.Number):
            lower_builtin(symbol, ours, other)(_lowering(formula))


for _name in ("add", "sub", "mul", "truediv"):
    for _symbol in (getattr(operator, _name), getattr(operator, "i" + _name)):
        _define_operator(_symbol, "f" + _name.removeprefix("true"))


@primitive
def vec3(_typing: Any, x: Any, y: Any, z: Any) -> Any:
    return _result(x, y, z, vector=True)(x, y, z), _lowering(lambda _, x, y, z: [x[0], y[0], z[0]])


@primitive
def xyz(_typing: Any, vector: Any) -> Any:
    """The three components as a tuple."""
    return types.UniTuple(_result(vector, vector=False), 3)(vector), lambda _c, _b, _s, values: values[0]


def splatting(value: Any, width: int) -> Any:
    kind = _result(LanesType(width), vector=isinstance(value, Vec3Type))
    return kind(value), _lowering(lambda _, parts: parts)


@primitive
def splat(_typing: Any, value: Any) -> Any:
    """A number or a Vec3 in every lane."""
    return splatting(value, LANES)


@primitive
def dot(_typing: Any, left: Any, right: Any) -> Any:
    def formula(builder: Any, a: list[Any], b: list[Any]) -> list[Any]:
        x, y, z = (builder.fmul(a[axis], b[axis], flags=_FUSE) for axis in range(3))
        return [builder.fadd(builder.fadd(x, y, flags=_FUSE), z, flags=_FUSE)]

    return _result(left, right, vector=False)(left, right), _lowering(formula)


@primitive
def cross(_typing: Any, left: Any, right: Any) -> Any:
    def formula(builder: Any, a: list[Any], b: list[Any]) -> list[Any]:
        return [
            builder.fsub(
                builder.fmul(a[i], b[j], flags=_FUSE), builder.fmul(a[j], b[i], flags=_FUSE), flags=_FUSE
            )
            for i, j in ((1, 2), (2, 0), (0, 1))
        ]

    return _result(left, right, vector=True)(left, right), _lowering(formula)


@primitive
def root(_typing: Any, value: Any) -> Any:
    """The square root of each lane."""

    def formula(builder: Any, parts: list[Any]) -> list[Any]:
        kind, name = ir.FunctionType(parts[0].type, [parts[0].type]), f"llvm.sqrt.v{value.width}f32"
        return [builder.call(cgutils.get_or_insert_function(builder.module, kind, name), parts[:1])]

    return LanesType(value.width)(value), _lowering(formula)


@primitive
def if_less(_typing: Any, left: Any, right: Any, then: Any, otherwise: Any) -> Any:
    """Lane by lane: `then` where left < right, else `otherwise`."""

    def formula(builder: Any, a: list[Any], b: list[Any], yes: list[Any], no: list[Any]) -> list[Any]:
        return [builder.select(builder.fcmp_ordered("<", a[0], b[0]), yes[0], no[0])]

    kinds = left, right, then, otherwise
    return LanesType(_width(*kinds) or LANES)(*kinds), _lowering(formula)


def _fold(builder: Any, value: Any, combine: Callable[[Any, Any], Any]) -> Any:
    """Reduce the lanes to one float64, halving their number each time."""
    lanes = range(value.type.count)
    width = len(lanes) // 2
    while width:
        value = combine(value, shuffle(builder, value, value, [lane ^ width for lane in lanes]))
        width //= 2
    return builder.fpext(builder.extract_element(value, ir.IntType(32)(0)), ir.DoubleType())


@primitive
def total(_typing: Any, value: Any) -> Any:
    """The sum over the lanes of a Lanes or a Vec3."""
    kind = _result(vector=isinstance(value, Vec3Type))
    return kind(value), _lowering(
        lambda builder, parts: [_fold(builder, part, builder.fadd) for part in parts]
    )


@primitive
def largest(_typing: Any, value: Any) -> Any:
    """The greatest lane."""

    def formula(builder: Any, parts: list[Any]) -> list[Any]:
        return [_fold(builder, parts[0], lambda a, b: builder.select(builder.fcmp_ordered("<", a, b), b, a))]

    return types.float64(value), _lowering(formula)


@primitive
def where_less(_typing: Any, left: Any, right: Any) -> Any:
    """A bit for each lane in which left < right."""

    def formula(builder: Any, a: list[Any], b: list[Any]) -> list[Any]:
        bits = builder.bitcast(builder.fcmp_ordered("<", a[0], b[0]), ir.IntType(a[0].type.count))
        return [builder.zext(bits, ir.IntType(64))]

    return types.int64(left, right), _lowering(formula)
