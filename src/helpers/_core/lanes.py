"""Eight floats as one value, for the kernels. Numba cannot keep a tile of sums in registers itself.

LLVM maps the value to whatever vector registers the processor has.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import models, overload, register_model

# Numba's hints count the typing context, which no caller passes.
intrinsic: Any = extending.intrinsic

LANES = 8
VECTOR = ir.VectorType(ir.DoubleType(), LANES)


class Lanes(types.Type):
    """Numba's name for the value."""


register_model(Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, VECTOR))
lanes = Lanes("lanes")


def _address(context: Any, builder: Any, kind: Any, array: Any, *at: Any) -> Any:
    if kind.layout != "C" or kind.dtype != types.float64:
        raise TypeError("lanes need a C-contiguous array of float64")
    array = context.make_array(kind)(context, builder, array)
    first = cgutils.get_item_pointer(context, builder, kind, array, at)
    return builder.bitcast(first, VECTOR.as_pointer())


@intrinsic
def load(_: Any, A: Any, i: Any, j: Any) -> Any:
    """Return A[i, j : j + 8], with no check of the bounds."""

    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, A, *arguments), align=8)

    return lanes(A, types.intp, types.intp), emit


@intrinsic
def store(_: Any, value: Any, A: Any, i: Any, j: Any) -> Any:
    """Set A[i, j : j + 8], with no check of the bounds."""

    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> None:
        builder.store(arguments[0], _address(context, builder, A, *arguments[1:]), align=8)

    return types.void(value, A, types.intp, types.intp), emit


@intrinsic
def repeat(_: Any, number: Any) -> Any:
    """Return the number in every lane."""

    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        value = VECTOR(None)
        for lane in range(LANES):
            value = builder.insert_element(value, arguments[0], ir.IntType(32)(lane))
        return value

    return lanes(types.float64), emit


def _lane_by_lane(function: Callable[..., Any], emit: Callable[..., Any]) -> None:
    @intrinsic
    def apply(_: Any, a: Any, b: Any) -> Any:
        return lanes(a, b), lambda context, builder, _, arguments: emit(builder, *arguments)

    overload(function)(lambda a, b: (lambda a, b: apply(a, b)) if a == b == lanes else None)


_lane_by_lane(operator.add, lambda builder, a, b: builder.fadd(a, b, flags=["contract"]))
_lane_by_lane(operator.mul, lambda builder, a, b: builder.fmul(a, b, flags=["contract"]))
_lane_by_lane(operator.truediv, lambda builder, a, b: builder.fdiv(a, b))
_lane_by_lane(max, lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b))
