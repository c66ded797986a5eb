"""One pass over all pairs of rows, in memory linear in n, for any number of labelings.

Rows are sorted so that those with the same labels are neighbours; such a run is a *group*.
Each strip of rows is compared with itself and the rows after it, so a pair is visited once.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from helpers._core.checks import Floats, Integers
from helpers._core.distances import kernel, squared_distances
from helpers._core.lanes import LANES, load, repeat, store
from helpers._core.parallel import in_threads, spans
from helpers._core.products import product_tile

TILE = 384
# From this many columns on, a matrix product beats the differences.
WIDE = 8
# All pairs of this many rows take about ten minutes on two cores.
MAX_PAIR_ROWS = 1_000_000

# A strip's rows and group, its summed distances by group and by later row, and its extremes.
Strip = tuple[slice, int, Floats, Floats, Floats]


@kernel
def _fold(squares: Floats, column_sums: Floats) -> tuple[float, int, int]:
    """Add the distances to column_sums; return their total and the extreme squares' bits."""
    # Non-negative floats sort like their bits, and only integer min and max use vectors.
    bits = squares.view(np.int64)
    total, least, most = 0.0, bits[0], bits[0]
    for j in range(len(squares)):
        distance = np.sqrt(squares[j])
        total += distance
        column_sums[j] += distance
        least, most = min(least, bits[j]), max(most, bits[j])
    return total, least, most


@kernel
def _add(values: Floats, number: float, out: Floats) -> None:
    for j in range(len(values)):
        out[j] = values[j] + number


@kernel
def _any_below(values: Floats, limit: float) -> bool:
    count = 0
    for j in range(len(values)):
        count += values[j] < limit
    return count > 0


@kernel
def _compare_strip(
    strip: Floats, tiles: Floats, edges: Integers, groups: Integers
) -> tuple[Floats, Floats, Floats]:
    """Compare a strip with tiles; tile t holds rows edges[t] to edges[t + 1], all of groups[t].

    Wide rows use |x|^2 + |y|^2 - 2 x.y, with x and y measured from the strip's first row.
    """
    rows, p = strip.shape
    row_sums, column_sums = np.zeros((groups[-1] + 1, rows)), np.zeros(edges[-1])
    extremes = np.zeros((2, len(row_sums)))
    extremes[0].fill(np.inf)
    bits, wide = extremes.view(np.int64), p >= WIDE and rows > 4
    left, lengths = np.zeros((rows + 3, p)), np.zeros(rows + 3)
    for i in range(rows):
        for c in range(p):
            left[i, c] = -2 * (strip[i, c] - strip[0, c])
            lengths[i] += left[i, c] * left[i, c] / 4
    # Lines that lie a power of two apart would evict each other from the cache.
    work = np.zeros((p + 5, TILE + LANES))
    squares, right = work[:4], work[5:]
    for t in range(len(groups)):
        start, n, group = edges[t], edges[t + 1] - edges[t], groups[t]
        tile, sums = tiles[start * p : (start + n) * p].reshape(p, n), column_sums[start:]
        if wide:
            squared_distances(strip[0], tile, work[4])
            for c in range(p):
                _add(tile[c], -strip[0, c], right[c])
        for i in range(rows):
            if wide and i % 4 == 0:
                for j in range(0, n, LANES):
                    for r, product in enumerate(product_tile(left, right, i, j)):
                        store(load(work, 4, j) + repeat(lengths[i + r]) + product, squares, r, j)
            line = squares[i % 4, :n]
            # Where the product cancels more than three digits, take the differences after all.
            if not wide or _any_below(line, 1e-3 * lengths[i]):
                squared_distances(strip[i], tile, line)
            total, least, most = _fold(line, sums)
            row_sums[group, i] += total
            bits[0, group], bits[1, group] = min(bits[0, group], least), max(bits[1, group], most)
    return row_sums, column_sums, extremes


def compare_strips(X: Floats, starts: Integers) -> Iterator[Strip]:
    """Visit each pair of rows once. X is sorted into groups, which begin at ``starts``."""
    if (n := len(X)) > MAX_PAIR_ROWS:
        raise ValueError(
            f"exact indexes over pairs take at most {MAX_PAIR_ROWS:,} rows, got {n:,}; "
            "use estimate_silhouette, Davies-Bouldin, or Xie-Beni by centers"
        )
    strips = [slice(*span) for run in pairwise([*starts, n]) for span in spans(*run, TILE)]
    edges = np.array([rows.start for rows in strips] + [n])
    groups = np.searchsorted(starts, edges[:-1], side="right") - 1
    X, tiles = np.ascontiguousarray(X), np.concatenate([X[rows].T.ravel() for rows in strips])

    def compare(t: int) -> Strip:
        by_group, by_row, extremes = _compare_strip(X[strips[t]], tiles, edges[t:], groups[t:])
        return strips[t], groups[t], by_group, by_row, extremes

    return in_threads(compare, range(len(strips)), worthwhile=n > 1500)


class PairSummary:
    """What the indexes need from the distances, for one labeling.

    ``own`` is each row's mean distance to the rest of its cluster, and ``other`` its least mean
    distance to another cluster. ``gap`` is the least distance between rows of two clusters, and
    ``diameter`` the largest within one.
    """

    def __init__(self, codes: Integers, group_starts: Integers) -> None:
        self.own, self.other = np.zeros(len(codes)), np.full(len(codes), np.inf)
        self.gap, self.diameter = np.inf, 0.0
        self._sizes, self._cluster_of_group = np.bincount(codes), codes[group_starts]
        self._rows_left = self._sizes.copy()
        # For each cluster that is partly passed: the distance from its passed rows to every row.
        self._passed: dict[int, Floats] = {}

    def add(self, strip: Strip) -> None:
        """Take in one strip's sums."""
        rows, group, row_sums, column_sums, extremes = strip
        cluster, sizes = self._cluster_of_group[group], self._sizes
        same = self._cluster_of_group == cluster
        self.gap = min(self.gap, np.sqrt(extremes[0, ~same].min()))
        self.diameter = max(self.diameter, np.sqrt(extremes[1, same].max()))

        totals = np.zeros((len(sizes), row_sums.shape[1]))
        np.add.at(totals, self._cluster_of_group[group:], row_sums[group:])
        for open_cluster, sums in self._passed.items():
            totals[open_cluster] += sums[rows]
        self.own[rows] = totals[cluster] / max(sizes[cluster] - 1, 1)
        means = totals / sizes[:, None]
        means[cluster] = means[self._rows_left == 0] = np.inf
        self.other[rows] = np.minimum(self.other[rows], means.min(axis=0))

        self._passed[cluster] = self._passed.get(cluster, 0) + column_sums
        self._rows_left[cluster] -= rows.stop - rows.start
        if self._rows_left[cluster] == 0:
            later = slice(rows.stop, None)
            means = self._passed.pop(cluster)[later] / sizes[cluster]
            self.other[later] = np.minimum(self.other[later], means)


def summarise_pairs(X: Floats, labelings: Sequence[Integers]) -> list[PairSummary]:
    """Return the summary of each labeling, with rows in their order in X."""
    order = np.lexsort(labelings[::-1])
    labels = np.array(labelings)[:, order]
    starts = np.flatnonzero(np.diff(labels, prepend=-1).any(axis=0))
    if len(labelings) > 1 and len(X) < 32 * len(starts):
        # The labelings disagree too much: groups this short cost more than separate passes.
        return [summarise_pairs(X, [codes])[0] for codes in labelings]
    summaries = [PairSummary(codes, starts) for codes in labels]
    for strip in compare_strips(X[order], starts):
        for summary in summaries:
            summary.add(strip)
    unsorted = np.argsort(order)
    for summary in summaries:
        summary.own, summary.other = summary.own[unsorted], summary.other[unsorted]
    return summaries
