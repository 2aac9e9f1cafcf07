"""Products of matrices that fit in the processor's cache.

BLAS first copies both factors into its own layout. At 128 units that takes a quarter of a training
step, so this kernel reads them in place, and keeps a tile of the result in vector registers.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from taskgeom.compiled import Array, kernel

# A tile of 6 x 16 single-precision sums takes 12 of the 16 vector registers of AVX2.
WIDTH = 16


def _tile(height: int) -> Any:
    """Build ``c[i:i+height, j:j+WIDTH] += a[i:i+height] @ b[:, j:j+WIDTH]`` from vector code."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        kinds, (i, j) = signature.args, arguments[3:]
        a, b, c = (context.make_array(kinds[n])(context, builder, arguments[n]) for n in range(3))
        vector = ir.VectorType(context.get_data_type(kinds[2].dtype), WIDTH)
        first_lane = ir.VectorType(ir.IntType(32), WIDTH)(None)

        def strip(kind: Any, matrix: Any, row: Any) -> Any:
            start = cgutils.get_item_pointer(context, builder, kind, matrix, [row, j])
            return builder.bitcast(start, vector.as_pointer())

        rows = [builder.add(i, i.type(offset)) for offset in range(height)]
        results = [strip(kinds[2], c, row) for row in rows]
        sums = [cgutils.alloca_once_value(builder, builder.load(r, align=4)) for r in results]
        with cgutils.for_range(builder, builder.extract_value(b.shape, 0)) as k:
            right = builder.load(strip(kinds[1], b, k.index), align=4)
            for row, total in zip(rows, sums, strict=True):
                at = cgutils.get_item_pointer(context, builder, kinds[0], a, [row, k.index])
                left = builder.insert_element(vector(None), builder.load(at), i.type(0))
                left = builder.shuffle_vector(left, left, first_lane)
                term = builder.fmul(left, right, flags=["contract"])
                builder.store(builder.fadd(builder.load(total), term, flags=["contract"]), total)
        for result, total in zip(results, sums, strict=True):
            builder.store(builder.load(total), result, align=4)

    def declare(_: Any, a: Any, b: Any, c: Any, i: Any, j: Any) -> Any:
        if b.layout == c.layout == "C" and a.dtype == b.dtype == c.dtype:
            return types.void(a, b, c, types.intp, types.intp), generate
        return None

    return intrinsic(declare)


_six_rows, _two_rows, _one_row = _tile(6), _tile(2), _tile(1)


@kernel
def add_product(a: Array, b: Array, c: Array) -> None:
    """Add ``a`` (m, k) times ``b`` (k, n) to ``c`` (m, n). ``b`` and ``c`` are C-contiguous."""
    m, n = c.shape
    sixes, twos, tiled = m - m % 6, m - m % 2, n - n % WIDTH
    for j in range(0, tiled, WIDTH):
        for i in range(0, sixes, 6):
            _six_rows(a, b, c, i, j)
        for i in range(sixes, twos, 2):
            _two_rows(a, b, c, i, j)
        for i in range(twos, m):
            _one_row(a, b, c, i, j)
    for j in range(tiled, n):
        for i in range(m):
            total = c[i, j]
            for k in range(len(b)):
                total += a[i, k] * b[k, j]
            c[i, j] = total
