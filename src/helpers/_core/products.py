"""The matrix products of NMF, FCM and the indexes. A BLAS is often slow on matrices this thin."""

from typing import Any

from helpers._core.checks import Floats
from helpers._core.distances import kernel
from helpers._core.lanes import load, repeat


@kernel
def product_tile(A: Floats, B: Floats, i: int, j: int) -> tuple[Any, Any, Any, Any]:
    """Return (A @ B)[i : i + 4, j : j + 8] as four lanes. Rows of B past A's width are unused."""
    s0 = s1 = s2 = s3 = repeat(0.0)
    for c in range(A.shape[1]):
        b = load(B, c, j)
        s0, s1 = s0 + repeat(A[i, c]) * b, s1 + repeat(A[i + 1, c]) * b
        s2, s3 = s2 + repeat(A[i + 2, c]) * b, s3 + repeat(A[i + 3, c]) * b
    return s0, s1, s2, s3


@kernel
def add_inner_products(A: Floats, B: Floats, out: Floats) -> None:
    """Add A @ B.T to the first columns of out. The number of B's rows must be a multiple of 4."""
    for c in range(0, len(B), 4):
        for i in range(0, len(A), 2):
            s0 = s1 = s2 = s3 = t0 = t1 = t2 = t3 = 0.0
            first, second = A[i], A[min(i + 1, len(A) - 1)]
            for j in range(B.shape[1]):
                x, y = first[j], second[j]
                b0, b1, b2, b3 = B[c, j], B[c + 1, j], B[c + 2, j], B[c + 3, j]
                s0, s1, s2, s3 = s0 + x * b0, s1 + x * b1, s2 + x * b2, s3 + x * b3
                t0, t1, t2, t3 = t0 + y * b0, t1 + y * b1, t2 + y * b2, t3 + y * b3
            for r in range(4):
                out[i, c + r] += (s0, s1, s2, s3)[r]
                if i + 1 < len(A):
                    out[i + 1, c + r] += (t0, t1, t2, t3)[r]
