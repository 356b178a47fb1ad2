"""Sixteen floats as one numba value, for loops too short for the compiler to vectorise.

LLVM maps them to whatever registers the processor has. Arrays must be C-contiguous float32, and
are addressed by flat position, unchecked. Lanes take + − × / with lanes, or with a number.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core.cgutils import get_or_insert_function
from numba.extending import lower_builtin, models, register_model, type_callable

WIDTH = 16
CACHED_FLOATS = 2**19  # a larger table is worth prefetching

# Callers leave out the first argument of an intrinsic, which type checkers cannot know.
intrinsic: Callable[[Any], Any] = extending.intrinsic

_VECTOR = ir.VectorType(ir.FloatType(), WIDTH)
_INDEX = ir.IntType(32)


class _LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__(name="Lanes")


_LANES = _LanesType()


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _VECTOR)


def _address(context: Any, builder: Any, kind: Any, array: Any, at: Any) -> Any:
    data = context.make_array(kind)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [at]), _VECTOR.as_pointer())


def _shuffle(builder: Any, first: Any, second: Any, order: list[int]) -> Any:
    return builder.shuffle_vector(first, second, ir.Constant(ir.VectorType(_INDEX, WIDTH), order))


def _spread(builder: Any, number: Any) -> Any:
    empty = ir.Constant(ir.VectorType(number.type, WIDTH), None)
    one = builder.insert_element(empty, number, _INDEX(0))
    return _shuffle(builder, one, one, [0] * WIDTH)


def _define(operation: Any, instruction: str) -> None:
    @type_callable(operation)
    def result(context: Any) -> Any:
        return lambda first, second: _LANES if _LANES in (first, second) else None

    @lower_builtin(operation, _LanesType, _LanesType)
    @lower_builtin(operation, _LanesType, types.Number)
    @lower_builtin(operation, types.Number, _LanesType)
    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        operands = [
            value
            if kind == _LANES
            else _spread(builder, context.cast(builder, value, kind, types.float32))
            for value, kind in zip(values, signature.args, strict=True)
        ]
        return getattr(builder, instruction)(*operands, flags=["contract"])


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")


@intrinsic
def load(typing: Any, array: Any, at: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, array, *values), align=4)

    return _LANES(array, types.intp), build


@intrinsic
def store(typing: Any, array: Any, at: Any, lanes: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, array, *values[:2]), align=4)

    return types.void(array, types.intp, _LANES), build


@intrinsic
def prefetch(typing: Any, array: Any, at: Any) -> Any:
    """Start bringing a cache line in, ahead of its use."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address = _address(context, builder, array, *values)
        kind = ir.FunctionType(ir.VoidType(), [address.type, _INDEX, _INDEX, _INDEX])
        function = get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, _INDEX(0), _INDEX(2), _INDEX(1)])

    return types.void(array, types.intp), build


@intrinsic
def spread(typing: Any, number: Any) -> Any:
    """The number in every lane."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _spread(builder, values[0])

    return _LANES(types.float32), build


@intrinsic
def total(typing: Any, lanes: Any) -> Any:
    """The sum of the lanes."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        sums = values[0]
        for half in (8, 4, 2, 1):
            order = [lane ^ half for lane in range(WIDTH)]
            sums = builder.fadd(sums, _shuffle(builder, sums, sums, order))
        return builder.extract_element(sums, _INDEX(0))

    return types.float32(_LANES), build


@intrinsic
def run_totals(typing: Any, lanes: Any, length: Any) -> Any:
    """In each lane, the sum of its run of `length` lanes: 1, 2, 4, 8 or 16."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        sums, length = values
        for half in (1, 2, 4, 8):
            order = [lane ^ half for lane in range(WIDTH)]
            wider = builder.fadd(sums, _shuffle(builder, sums, sums, order))
            sums = builder.select(builder.icmp_signed(">", length, length.type(half)), wider, sums)
        return sums

    return _LANES(_LANES, types.intp), build


@intrinsic
def root(typing: Any, lanes: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind = ir.FunctionType(_VECTOR, [_VECTOR])
        return builder.call(
            get_or_insert_function(builder.module, kind, "llvm.sqrt.v16f32"), values
        )

    return _LANES(_LANES), build


@intrinsic
def clip(typing: Any, lanes: Any, low: Any, high: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        lanes, low, high = values
        lanes = builder.select(builder.fcmp_ordered(">", lanes, low), lanes, low)
        return builder.select(builder.fcmp_ordered("<", lanes, high), lanes, high)

    return _LANES(_LANES, _LANES, _LANES), build


@intrinsic
def uniform(typing: Any, keys: Any, counter: Any) -> Any:
    """Numbers from 0 to 1, hashed from 16 uint32 keys and a count with MurmurHash3's mixer."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind = ir.VectorType(_INDEX, WIDTH)
        bits = builder.load(_address(context, builder, keys, values[0], _INDEX(0)), align=4)
        step = builder.mul(builder.trunc(values[1], _INDEX), _INDEX(0x9E3779B9))
        bits = builder.add(builder.bitcast(bits, kind), _spread(builder, step))
        for shift, factor in ((16, 0x85EBCA6B), (13, 0xC2B2AE35)):
            bits = builder.xor(bits, builder.lshr(bits, kind([shift] * WIDTH)))
            bits = builder.mul(bits, kind([factor] * WIDTH))
        whole = builder.sitofp(builder.lshr(bits, kind([8] * WIDTH)), _VECTOR)
        return builder.fmul(whole, _VECTOR([2.0**-24] * WIDTH))

    return _LANES(keys, types.intp), build


@intrinsic
def transpose_tile(
    typing: Any, source: Any, starts: Any, shift: Any, target: Any, at: Any, stride: Any
) -> Any:
    """target[at + j·stride + i] = source[starts[i] + shift + j], for i and j below 16.

    `starts` is an int64 array.
    """

    def build(context: Any, builder: Any, signature: Any, values: Any) -> None:
        table = context.make_array(starts)(context, builder, values[1]).data
        rows = []
        for i in range(WIDTH):
            start = builder.add(builder.load(builder.gep(table, [_INDEX(i)])), values[2])
            rows.append(builder.load(_address(context, builder, source, values[0], start), align=4))
        # Interleaving the first eight rows with the last eight, four times over, transposes.
        low = [lane // 2 + lane % 2 * WIDTH for lane in range(WIDTH)]
        high = [lane + WIDTH // 2 for lane in low]
        for _ in range(4):
            pairs = zip(rows[: WIDTH // 2], rows[WIDTH // 2 :], strict=True)
            rows = [_shuffle(builder, *pair, order) for pair in pairs for order in (low, high)]
        place = values[4]
        for row in rows:
            builder.store(row, _address(context, builder, target, values[3], place), align=4)
            place = builder.add(place, values[5])

    return types.void(source, starts, types.intp, target, types.intp, types.intp), build
