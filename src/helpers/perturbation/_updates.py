"""Lee and Seung's updates for the Kullback-Leibler loss, with scikit-learn's guards and stopping.

A row of W depends only on its own row of X, and the update of H is a ratio of two sums over the
rows. So one pass updates W and gathers both sums, on blocks of rows that fit in the cache.
X and W are stored as such blocks, each transposed: see ``_blocks``.
"""

from concurrent.futures import ThreadPoolExecutor
from functools import reduce
from typing import Any

import numpy as np

from helpers._core.checks import Floats
from helpers._core.distances import kernel
from helpers._core.lanes import LANES, load, repeat, store
from helpers._core.parallel import thread_count
from helpers._core.products import add_inner_products, product_tile

BLOCK = 120
# The least W H to divide by, the least entry of H above 0, and what stands in for a sum of 0.
GUARD, LEAST, TINY = 2.0**-23, 2.0**-52, 1e-300


@kernel
def _ratio(x: Floats, w: Floats, Ht: Floats, out: Floats) -> None:
    """Set out to X / (W H) for one block."""
    for j in range(0, x.shape[1], LANES):
        for c in range(0, len(x), 4):
            for r, fitted in enumerate(product_tile(Ht, w, c, j)):
                store(load(x, c + r, j) / max(fitted, repeat(GUARD)), out, c + r, j)


@kernel
def _update_W(X: Floats, W: Floats, H: Floats, Ht: Floats) -> Floats:
    """Update W in place. Return the numerator of H's update, and its denominator as a column."""
    (p, rank), ratio = Ht.shape, np.empty(X.shape[1:])
    sums, shares = np.zeros((rank, p + 1)), np.empty(len(H))
    for a in range(len(H)):
        shares[a] = 1 / max(_total(H[a]), TINY)
    for b in range(len(X)):
        x, w = X[b], W[b]
        _ratio(x, w, Ht, ratio)
        for j in range(0, x.shape[1], LANES):
            for a in range(0, len(H), 4):
                for r, gain in enumerate(product_tile(H, ratio, a, j)):
                    store(load(w, a + r, j) * (gain * repeat(shares[a + r])), w, a + r, j)
        _ratio(x, w, Ht, ratio)
        add_inner_products(w[:rank], ratio, sums)
        for a in range(rank):
            sums[a, -1] += _total(w[a])
    return sums


@kernel
def _total(x: Floats) -> float:
    """Unlike x.sum(), this is compiled with leave to reorder, and so uses vectors."""
    total = 0.0
    for i in range(len(x)):
        total += x[i]
    return total


@kernel
def _update_H(H: Floats, Ht: Floats, sums: Floats) -> None:
    for a in range(len(sums)):
        for c in range(len(Ht)):
            value = H[a, c] * sums[a, c] / max(sums[a, -1], TINY)
            H[a, c] = Ht[c, a] = value if value >= LEAST else 0.0


@kernel
def _log(q: float) -> float:
    """ln q by the series of atanh, to the last digit. A loop with np.log uses no vectors."""
    power = (np.float64(q * 2**0.5).view(np.int64) >> 52) - 1023
    near_one = np.int64(np.float64(q).view(np.int64) - (power << 52)).view(np.float64)
    s, series = (near_one - 1) / (near_one + 1), 0.0
    for k in range(19, 0, -2):
        series = series * (s * s) + 1 / k
    return float(np.int32(power) * np.log(2) + 2 * s * series)


@kernel
def _loss(X: Floats, W: Floats, H: Floats, Ht: Floats) -> float:
    """The sum of x ln(x / y) - x + y over the cells x of X and y of W H."""
    total, ratio = 0.0, np.empty(X.shape[1:])
    for b in range(len(X)):
        _ratio(X[b], W[b], Ht, ratio)
        for c in range(len(Ht)):
            for i in range(X.shape[2]):
                x = X[b, c, i]
                total += x * (_log(ratio[c, i]) - 1) if x > GUARD else 0.0
        for a in range(Ht.shape[1]):
            total += _total(W[b, a]) * _total(H[a])
    return total


def _blocks(A: Floats) -> Floats:
    """Shape (blocks, columns, at most BLOCK rows), filled up with zeros to whole vectors."""
    count = 2 * (len(A) // (2 * BLOCK) + 1)  # even, so that two threads get equal shares
    padded = np.pad(A, [(0, -len(A) % (LANES * count)), (0, -A.shape[1] % 4)])
    return padded.reshape(count, -1, padded.shape[1]).swapaxes(1, 2).copy()


def minimise_kl(
    X: Floats, W: Floats, H: Floats, max_iter: int, tol: float, update_H: bool
) -> tuple[Floats, Floats]:
    """Update until ten iterations lower sqrt(loss) by at most ``tol`` of its first value."""
    n, (r, p) = len(X), H.shape
    X, W, H = _blocks(X), _blocks(W), np.pad(H, [(0, -r % 4), (0, -p % 4)])
    # The pieces depend on the table alone, so the number of threads changes no bit.
    count, Ht = 2 * min(n * H.size // 2**21, len(X) // 2, 8) or 1, H[:r].T.copy()
    pieces = np.array_split(X, count), np.array_split(W, count), [H] * count, [Ht] * count
    errors, threads = [], min(count, thread_count())
    # An iteration is too short to start threads of its own.
    with ThreadPoolExecutor(threads) as pool:
        each: Any = pool.map if threads > 1 else map
        for iteration in range(max_iter):
            if tol and iteration % 10 == 0:
                errors.append(abs(sum(each(_loss, *pieces))) ** 0.5)
                if iteration and errors[-2] - errors[-1] <= tol * errors[0]:
                    break
            sums = reduce(np.add, each(_update_W, *pieces))
            if update_H:
                _update_H(H, Ht, sums)
    return np.concatenate(W, axis=1).T[:n, :r], H[:r, :p]
