"""A large symmetric matrix that shares its memory with its own Cholesky factor."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import DTypeLike
from scipy.linalg import get_blas_funcs, get_lapack_funcs

from taskgeom.compiled import Array, kernel

TILE = 32


class Symmetric:
    """The sum of ``scale * part @ part.T`` over some parts (size, columns).

    ``matrix`` is whole until it is factorised. Its upper half then holds the factor.
    """

    def __init__(self, parts: Iterable[Array], size: int, scale: float, dtype: DTypeLike) -> None:
        self.matrix = np.zeros((size, size), dtype)
        syrk = get_blas_funcs("syrk", (self.matrix,))
        for part in parts:  # BLAS wants Fortran's order, which a transpose is
            columns, transposed = (part, 0) if part.flags.f_contiguous else (part.T, 1)
            syrk(scale, columns, 1, self.matrix.T, transposed, overwrite_c=1)
        self.diagonal = self.matrix.diagonal().copy()
        _mirror(self.matrix)

    def factorise(self, ridge: Array | float) -> None:
        """Prepare to solve with a ridge on the diagonal, and as much more as rounding needs."""
        potrf = get_lapack_funcs("potrf", (self.matrix,))
        rounding = np.finfo(self.matrix.dtype).eps * (1 + np.sqrt(len(self.matrix)) / 10)
        failed, more = True, rounding * self.diagonal + np.finfo(self.matrix.dtype).tiny
        while failed:
            np.fill_diagonal(self.matrix, self.diagonal + ridge + more)
            _mirror(self.matrix)
            _, failed = potrf(self.matrix.T, lower=1, overwrite_a=1, clean=0)
            more = 10 * more

    def solve(self, rows: Array) -> Array:
        """Multiply (rows, size) by the inverse of what was factorised."""
        trsv, trsm = get_blas_funcs(("trsv", "trsm"), (self.matrix,))
        factor, rows = self.matrix.T, rows.astype(self.matrix.dtype)
        for transposed in (0, 1):
            if len(rows) == 1:  # several times faster
                rows = trsv(factor, rows[0], lower=1, trans=transposed)[None]
            else:
                rows = trsm(1, factor, rows.T, lower=1, trans_a=transposed).T
        return rows


@kernel
def _mirror(matrix: Array) -> None:
    """Copy the lower half over the upper, in tiles that stay in the cache."""
    for first in range(0, len(matrix), TILE):
        for second in range(first, len(matrix), TILE):
            for i in range(first, min(first + TILE, len(matrix))):
                for j in range(max(second, i + 1), min(second + TILE, len(matrix))):
                    matrix[i, j] = matrix[j, i]
