"""The innermost loop of the indexes and of the fuzzy methods."""

from collections.abc import Callable
from typing import Any

from numba import njit

from helpers._core.checks import Floats

# Sums may be reordered and fused, which lets them use vector instructions. Infinities stay exact.
OPTIONS: Any = {"nogil": True, "fastmath": {"reassoc", "contract", "nsz"}, "error_model": "numpy"}
# No kernel is called from C, and leaving out that entry shortens compiling by a tenth.
OPTIONS["no_cfunc_wrapper"] = True


def kernel(function: Callable[..., Any]) -> Any:
    """Compile a function with Numba, and keep the result on disk if a folder can be written."""
    try:
        return njit(cache=True, **OPTIONS)(function)
    except RuntimeError:  # a read-only install with no writable home
        return njit(**OPTIONS)(function)


@kernel
def squared_distances(point: Floats, tile: Floats, out: Floats) -> None:
    """Set out[i] to the squared distance from the point to row i of a tile stored by column.

    A shorter ``out`` takes the first rows only.
    It subtracts before it squares: the shortcut |x|^2 + |y|^2 - 2 x.y fails at large offsets.
    """
    p, n = len(tile), min(tile.shape[1], len(out))
    for i in range(n):
        out[i] = 0.0
    for c in range(0, p - 3, 4):
        x0, x1, x2, x3 = point[c], point[c + 1], point[c + 2], point[c + 3]
        y0, y1, y2, y3 = tile[c], tile[c + 1], tile[c + 2], tile[c + 3]
        for i in range(n):
            out[i] += (x0 - y0[i]) ** 2 + (x1 - y1[i]) ** 2 + (x2 - y2[i]) ** 2 + (x3 - y3[i]) ** 2
    for c in range(p - p % 4, p):
        x0, y0 = point[c], tile[c]
        for i in range(n):
            out[i] += (x0 - y0[i]) ** 2
