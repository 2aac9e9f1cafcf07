"""Products of matrices that fit in the processor's cache.

BLAS first copies both factors into its own layout, which at 128 units takes a quarter of a training
step. This kernel reads them in place, keeps a tile of the result in vector registers, and can pass
over rows and terms that are known to be zero.
"""

from typing import Any

from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from taskgeom.compiled import Array, kernel

# A tile of 6 x 16 single-precision sums takes 12 of the 16 vector registers of AVX2.
HEIGHT, WIDTH = 6, 16
# AVX-512 has twice as many, twice as long. Each sum keeps its order, so the result is the same.
LONG = 4 * WIDTH if binding.get_host_cpu_features().get("avx512f") else WIDTH


def _tile(height: int, width: int = WIDTH) -> Any:
    """Build `multiply` for ``rows[i:i+height]`` and ``width`` columns from j, in vector code."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        kinds, (add, i, j) = signature.args, arguments[5:]
        arrays = [context.make_array(kinds[n])(context, builder, arguments[n]) for n in range(5)]
        a, b, c, rows, terms = zip(kinds, arrays, strict=False)  # each with its numba type
        vector = ir.VectorType(context.get_data_type(kinds[0].dtype), width)
        first_lane = ir.VectorType(ir.IntType(32), width)(None)

        def entry(array: Any, *index: Any) -> Any:
            return cgutils.get_item_pointer(context, builder, array[0], array[1], index)

        def strip(matrix: Any, row: Any) -> Any:
            return builder.bitcast(entry(matrix, row, j), vector.as_pointer())

        chosen = [builder.load(entry(rows, builder.add(i, i.type(n)))) for n in range(height)]
        results = [strip(c, row) for row in chosen]
        sums = [cgutils.alloca_once_value(builder, vector(None)) for _ in results]
        with builder.if_then(add):
            for result, total in zip(results, sums, strict=True):
                builder.store(builder.load(result, align=4), total)
        with cgutils.for_range(builder, arrays[4].nitems) as loop:
            k = builder.load(entry(terms, loop.index))
            right = builder.load(strip(b, k), align=4)
            for row, total in zip(chosen, sums, strict=True):
                left = builder.insert_element(
                    vector(None), builder.load(entry(a, row, k)), i.type(0)
                )
                left = builder.shuffle_vector(left, left, first_lane)
                term = builder.fmul(left, right, flags=["contract"])
                builder.store(builder.fadd(builder.load(total), term, flags=["contract"]), total)
                # An empty barrier: LLVM would load all rows first, and run out of registers.
                builder.asm(ir.FunctionType(ir.VoidType(), []), "", "~{memory}", [], True)
        for result, total in zip(results, sums, strict=True):
            builder.store(builder.load(total), result, align=4)

    def declare(
        _: Any, a: Any, b: Any, c: Any, rows: Any, terms: Any, add: Any, i: Any, j: Any
    ) -> Any:
        if b.layout == c.layout == "C" and a.dtype == b.dtype == c.dtype:
            return types.void(a, b, c, rows, terms, types.boolean, types.intp, types.intp), generate
        return None

    return intrinsic(declare)


_six_rows, _four_rows, _one_row = map(_tile, (HEIGHT, 4, 1))
_six_long_rows, _four_long_rows = _tile(HEIGHT, LONG), _tile(4, LONG)


@kernel
def multiply(a: Array, b: Array, c: Array, rows: Array, terms: Array, add: bool) -> None:
    """Set ``c[rows]`` to ``a[rows][:, terms] @ b[terms]``, or ``add`` that to it.

    ``b`` and ``c`` are C-contiguous.
    """
    m, n = len(rows), c.shape[1]
    sixes, tiled = m - m % 6, n - n % WIDTH
    # Single rows leave the processor waiting, so 6 + 1 + 1 goes as 4 + 4.
    if m % 6 in (2, 3) and sixes:
        sixes -= 6
    fours = m - (m - sixes) % 4
    long = n - n % LONG if LONG > WIDTH else 0
    for i in range(0, sixes, 6):
        for j in range(0, long, LONG):
            _six_long_rows(a, b, c, rows, terms, add, i, j)
        for j in range(long, tiled, WIDTH):
            _six_rows(a, b, c, rows, terms, add, i, j)
    for i in range(sixes, fours, 4):
        for j in range(0, long, LONG):
            _four_long_rows(a, b, c, rows, terms, add, i, j)
        for j in range(long, tiled, WIDTH):
            _four_rows(a, b, c, rows, terms, add, i, j)
    for i in range(fours, m):
        for j in range(0, tiled, WIDTH):
            _one_row(a, b, c, rows, terms, add, i, j)
    for j in range(tiled, n):
        for row in rows:
            total = c[row, j] if add else c.dtype.type(0)
            for k in terms:
                total += a[row, k] * b[k, j]
            c[row, j] = total


@kernel
def transpose(source: Array, target: Array) -> None:
    """Copy a square matrix's transpose, in bands that stay in the fastest cache."""
    n = len(source)
    for band in range(n // 8):
        for j in range(n):
            for i in range(8):
                target[j, 8 * band + i] = source[8 * band + i, j]
    for i in range(n - n % 8, n):
        for j in range(n):
            target[j, i] = source[i, j]
