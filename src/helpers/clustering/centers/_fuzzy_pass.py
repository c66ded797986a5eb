"""The degrees of the fuzzy methods, and one iteration that makes no n x k array on the way.

Here d holds squared distances, with a line for each center and a column for each row. The loops
run over indexes because Numba turns only such loops into vector instructions.
"""

from functools import cached_property, reduce
from typing import NamedTuple

import numpy as np

from helpers._core.checks import Floats
from helpers._core.distances import kernel, squared_distances
from helpers._core.parallel import in_threads
from helpers._core.products import add_inner_products

# The rows in a block, which stays in the processor's cache, and the blocks in a thread's task.
BLOCK, TASK = 256, 64
# How a typicality falls with the squared distance; see ``typicalities``.
BELL, EXPONENTIAL, INVERSE = range(3)


class Weights(NamedTuple):
    """A row pulls on a center with the weight a u^m + b t^eta. The defaults are those of FCM.

    The typicality t follows a ``curve``, with a scale and a height for each cluster.
    """

    m: float
    a: float = 1.0
    b: float = 0.0
    eta: float = 2.0
    curve: int = BELL
    scales: Floats = np.empty(0)
    heights: Floats = np.empty(0)


class Blocks:
    """The rows (X - origin) / unit in blocks, each stored by column.

    Zeros pad the last block to its full length, and the columns to a multiple of 4.
    """

    def __init__(self, X: Floats, origin: Floats, unit: float) -> None:
        self.n, self._blocks = len(X), _as_blocks(X, origin, unit)

    @cached_property
    def spread(self) -> float:
        """The root mean squared distance to the origin."""
        return float(np.sqrt(np.einsum("bci,bci->", self._blocks, self._blocks) / self.n))

    def distances(self, centers: Floats) -> Floats:
        """Return d."""
        return _distances(self._blocks, self.n, centers)

    def totals(self, centers: Floats, weights: Weights) -> tuple[Floats, Floats]:
        """Return each center's weighted sum of the rows, and its sum of weights."""

        def part(first: int) -> Floats:
            blocks = self._blocks[first : first + TASK]
            return _weighted_sums(blocks, self.n - first * BLOCK, centers, weights)

        sums = reduce(np.add, in_threads(part, range(0, len(self._blocks), TASK)))
        return sums[:, : centers.shape[1]], sums[:, -1]


@kernel
def _as_blocks(X: Floats, origin: Floats, unit: float) -> Floats:
    blocks = np.zeros((-(-len(X) // BLOCK), -(-len(origin) // 4) * 4, BLOCK))
    for i in range(len(X)):
        for c in range(len(origin)):
            blocks[i // BLOCK, c, i % BLOCK] = (X[i, c] - origin[c]) / unit
    return blocks


@kernel
def _distances(blocks: Floats, n_rows: int, centers: Floats) -> Floats:
    d = np.empty((len(centers), n_rows))
    for b in range(len(blocks)):
        for j in range(len(centers)):
            out = d[j, b * BLOCK : (b + 1) * BLOCK]
            squared_distances(centers[j], blocks[b][: centers.shape[1]], out)
    return d


@kernel
def _raise_to(values: Floats, exponent: float) -> None:
    """Raise the values to a power in place, without the slow general power at 1 and 2."""
    if exponent == 2:
        for i in range(len(values)):
            values[i] *= values[i]
    elif exponent != 1:
        for i in range(len(values)):
            values[i] **= exponent


@kernel
def memberships(d: Floats, m: float) -> Floats:
    """u_ij = 1 / sum_l (d_ij / d_il)^(1 / (m - 1))."""
    u, nearest, total = np.empty_like(d), d[0].copy(), np.zeros(d.shape[1])
    for j in range(len(d)):
        for i in range(len(total)):
            nearest[i] = min(nearest[i], d[j, i])
    for j in range(len(d)):
        # Ratios to the nearest center are at most 1, so no power overflows. 0 / 0 counts as 1.
        for i in range(len(total)):
            u[j, i] = nearest[i] / d[j, i] if d[j, i] > 0 else 1.0
        _raise_to(u[j], 1 / (m - 1))
        for i in range(len(total)):
            total[i] += u[j, i]
    share = 1 / total
    for j in range(len(d)):
        for i in range(len(total)):
            u[j, i] *= share[i]
    return u


@kernel
def typicalities(d: Floats, weights: Weights) -> Floats:
    """With r = (d / scale)^(1 / (eta - 1)), t is height / (1 + r) on the BELL curve.

    On the INVERSE curve it is height / max(r, 1), and on the EXPONENTIAL one exp(-d / scale).
    """
    t, curve = np.empty_like(d), weights.curve
    for j in range(len(d)):
        r, height = d[j] / weights.scales[j], weights.heights[j]
        if curve == EXPONENTIAL:
            np.exp(-r, t[j])
        else:
            _raise_to(r, 1 / (weights.eta - 1))
            for i in range(len(r)):
                t[j, i] = height / (1 + r[i] if curve == BELL else max(r[i], 1.0))
    return t


@kernel
def _weighted_sums(blocks: Floats, n_rows: int, centers: Floats, weights: Weights) -> Floats:
    """Return a line for each center: the sum of w x for each column, and then the sum of w."""
    sums = np.zeros((len(centers), blocks.shape[1] + 1))
    for b in range(len(blocks)):
        d = _distances(blocks[b : b + 1], blocks.shape[2], centers)
        w = memberships(d, weights.m) if weights.a > 0 else np.zeros_like(d)
        _raise_to(w.ravel(), weights.m)
        if weights.b > 0:
            t, both = typicalities(d, weights).ravel(), w.ravel()
            _raise_to(t, weights.eta)
            for i in range(len(t)):
                both[i] = weights.a * both[i] + weights.b * t[i]
        w[:, n_rows - b * BLOCK :] = 0
        add_inner_products(w, blocks[b], sums)
        for j in range(len(w)):
            sums[j, -1] += w[j].sum()
    return sums
