"""Vector operations for testing rows against bounds, on floats or unsigned integers."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from fastcat_kernels.simd import _comparison, _operands

integers_at_most = _comparison(ir.IRBuilder.icmp_unsigned, "<=")


@intrinsic
def clamp(_typing: Any, vector: Any, low: Any, high: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        floats = isinstance(vector.dtype, types.Float)
        compare = builder.fcmp_ordered if floats else builder.icmp_unsigned
        value, low, high = _operands(context, builder, signature, args)
        value = builder.select(compare(">", value, low), value, low)
        return builder.select(compare("<", value, high), value, high)

    return vector(vector, low, high), lower


@intrinsic
def differs(_typing: Any, vector: Any, other: Any) -> Any:
    """1 in the lanes where two integer operands differ, 0 in the rest."""

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        left, right = _operands(context, builder, signature, args)
        return builder.zext(builder.icmp_unsigned("!=", left, right), left.type)

    return vector(vector, other), lower


@intrinsic
def count_bits(_typing: Any, bits: Any) -> Any:
    return bits(bits), lambda _c, builder, _s, args: builder.ctpop(args[0])
