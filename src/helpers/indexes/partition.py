"""A table with hard labels, and the quantities that the indexes share."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csc_array
from scipy.spatial.distance import cdist

from helpers._core.checks import Floats, Integers, as_codes, as_matrix
from helpers._core.parallel import spans
from helpers.indexes._pairs import PairSummary, summarise_pairs
from helpers.scaling import binary_unit


def is_noise(labels: ArrayLike) -> NDArray[np.bool_]:
    """Mark the rows that are in no cluster. DBSCAN and the grid methods label them -1."""
    return np.asarray(labels) == -1


class Partition:
    """Rows and their clusters. Each quantity is computed once, when first asked for.

    Rows labelled -1 are noise, and are left out. Lengths are measured from a typical value and in
    multiples of ``unit``, so that neither a large offset nor an extreme unit costs precision. An
    index that has a unit multiplies it back. ``rows`` is the whole table in its own units, and
    ``model`` the estimator that made the labels.
    """

    def __init__(self, X: ArrayLike, labels: ArrayLike, model: Any = None) -> None:
        self.rows, self.model = as_matrix(X), model
        codes, kept = as_codes(labels, len(self.rows)), ~is_noise(labels)
        values, self.codes = self.rows[kept], as_codes(codes[kept], kept.sum())
        self.sizes = np.bincount(self.codes)
        if (k := len(self.sizes)) < 2:
            raise ValueError(f"an index needs at least 2 clusters besides noise (-1), got {k}")
        some = np.sort(values[:: 1 + len(values) // 64], axis=0)
        values -= some[len(some) // 2]
        self.unit = binary_unit(values)
        self.X = np.divide(values, self.unit, out=values)

    @cached_property
    def centers(self) -> Floats:
        """The mean of each cluster."""
        return self.cluster_means(self.X)

    @cached_property
    def squared_errors(self) -> Floats:
        """Each row's squared distance to the mean of its cluster."""
        errors = self.X - self.centers[self.codes]
        return np.einsum("ic,ic->i", errors, errors)

    @cached_property
    def pairs(self) -> PairSummary:
        """The summary of all distances between rows."""
        share_pass([self])
        return self.pairs

    def by_cluster(self) -> tuple[Floats, Integers]:
        """The rows sorted by cluster, and edges: cluster j runs from edges[j] to edges[j + 1]."""
        return self.X[np.argsort(self.codes, kind="stable")], np.r_[0, self.sizes.cumsum()]

    def cluster_means(self, values: Floats) -> Floats:
        """Average one value, or one row of values, for each row over each cluster."""
        return ((self._members @ values).T / self.sizes).T

    @cached_property
    def _members(self) -> csc_array:
        n = len(self.codes)
        return csc_array((np.ones(n), self.codes, np.arange(n + 1)), (len(self.sizes), n))


def share_pass(partitions: Sequence[Partition]) -> None:
    """Fill in ``pairs`` for partitions of one table, from a single pass over its distances."""
    summaries = summarise_pairs(partitions[0].X, [partition.codes for partition in partitions])
    for partition, summary in zip(partitions, summaries, strict=True):
        partition.pairs = summary


def center_distances(centers: Floats) -> Iterator[tuple[slice, Floats]]:
    """Yield the k x k distances in strips, as k may be near n. The diagonal is infinite."""
    for start, stop in spans(0, len(centers), 256):
        between = cdist(centers[start:stop], centers)
        np.fill_diagonal(between[:, start:], np.inf)
        yield slice(start, stop), between


class Spacing:
    """The ``least`` and ``most`` distance between two centers, and each center's ``totals``."""

    def __init__(self, centers: Floats) -> None:
        self.least, self.most, self.totals = np.inf, 0.0, np.empty(len(centers))
        for clusters, between in center_distances(centers):
            self.least = min(self.least, between.min())
            np.fill_diagonal(between[:, clusters.start :], 0)
            self.most, self.totals[clusters] = max(self.most, between.max()), between.sum(axis=1)

    @property
    def dis(self) -> float:
        """The term Dis of the cwb and SD indexes; infinite when two centers coincide."""
        return self.most / self.least * np.sum(1 / self.totals) if self.least > 0 else np.inf


def scat(variances: Floats, X: Floats) -> float:
    """The term Scat: the mean norm of the clusters' column variances over that of the table's."""
    whole = np.linalg.norm(X.var(axis=0))
    if whole == 0:
        raise ValueError("all rows are equal")
    return float(np.linalg.norm(variances, axis=1).mean() / whole)


def over(top: float, bottom: float) -> float:
    """top / bottom, and infinity if bottom is 0."""
    return float(top) / float(bottom) if bottom > 0 else np.inf
