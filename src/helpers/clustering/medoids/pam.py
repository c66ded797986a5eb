"""PAM and CLARA (Kaufman and Rousseeuw), as R's cluster package defines them."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

from helpers._core import checks
from helpers._core.checks import Floats, Integers, Seed
from helpers._core.parallel import in_threads, spans
from helpers.clustering import _estimators as base
from helpers.clustering.medoids._swaps import build, draw, swap
from helpers.scaling import binary_unit

METRICS = ("euclidean", "manhattan", "cityblock", "chebyshev", "minkowski", "sqeuclidean", "cosine")
MAX_SWAPS = 10_000


@dataclass(eq=False, repr=False)
class _Medoids(base.CenterClusterer):
    """Clusters that are each described by one of their own rows."""

    n_clusters: int = 8
    _: KW_ONLY
    metric: str = "euclidean"
    p: float = 2.0
    random_state: Seed = None
    _power = 1

    def _metric(self) -> dict[str, Any]:
        """The arguments of SciPy's cdist."""
        checks.check_choice("metric", self.metric, METRICS)
        if self.metric != "minkowski":
            return {"metric": "cityblock" if self.metric == "manhattan" else self.metric}
        checks.check_real("the Minkowski order p", self.p, least=1, most=np.inf)
        return {"metric": self.metric, "p": self.p}

    def _measurable(self, X: Floats) -> Floats:
        if self.metric == "cosine" and not X.any(axis=1).all():
            raise ValueError("the cosine distance is undefined for an all-zero row")
        return X

    def _rows_and_centers(self, X: ArrayLike) -> tuple[Floats, Floats]:
        return self._measurable(base.rows_to_predict(self, X)), self.cluster_centers_

    def _distance_matrix(self, X: Floats) -> Floats:
        """The distances between all rows, in a unit in which no square overflows or vanishes."""
        rows, metric = X / binary_unit(X - X[0]), self._metric()
        D = np.empty((len(X), len(X)))

        def fill(span: tuple[int, int]) -> None:
            start, stop = span
            strip = cdist(rows[start:], rows[start:stop], **metric)
            D[start:, start:stop] = strip
            D[start:stop, start:] = strip.T

        list(in_threads(fill, spans(0, len(X), 64), worthwhile=len(X) > 500))
        return D

    def _keep(self, X: Floats, medoids: Integers, labels: Integers, distances: Floats) -> Self:
        self.medoid_indices_, self.cluster_centers_ = medoids, X[medoids]
        self.labels_, self.inertia_ = labels, float(distances.sum())
        return self


@dataclass(eq=False, repr=False, kw_only=True)
class PAM(_Medoids):
    """Partitioning Around Medoids: choose k rows, then make the best swap until none helps.

    It minimises the sum of each row's distance to its nearest medoid. It holds the distances
    between all rows, and so takes at most 20,000.

    Parameters
    ----------
    n_clusters : int, default=8
    metric : str, default="euclidean"
        Or "manhattan", "cityblock", "chebyshev", "minkowski", "sqeuclidean" or "cosine".
    p : float, default=2.0
        The order of the "minkowski" metric, at least 1.
    init : {"build", "random"}, default="build"
        The first medoids: those of the greedy BUILD phase, as in R, or k distinct random rows, as
        the text of Bhandari and Pahwa (2023) describes.
    max_iter : int, default=10000
        The most swaps; using them all gives a ``ConvergenceWarning``. 0 keeps the first medoids.
    random_state : int, RandomState or None, default=None
        Used only by ``init="random"``.

    Attributes
    ----------
    medoid_indices_ : array of shape (k,)
        The medoids' positions in the table, in increasing order.
    cluster_centers_ : array of shape (k, p)
    labels_ : array of shape (n,)
    inertia_ : float
        The sum of the distances, not squared, from the rows to their medoids.
    n_swaps_, n_iter_ : int
        The swaps made, and the searches for one.

    References
    ----------
    Kaufman and Rousseeuw (1990), recalled. Tested against R's cluster and against kmedoids.

    Examples
    --------
    >>> PAM(2).fit([[0], [1], [2], [10], [11], [30]]).medoid_indices_.tolist()
    [2, 5]
    """

    init: str = "build"
    max_iter: int = MAX_SWAPS

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Cluster the rows of X."""
        values, k = self._measurable(base.rows_to_fit(self, X)), self.n_clusters
        checks.check_count("max_iter", self.max_iter, least=0)
        checks.check_choice("init", self.init, ("build", "random"))
        checks.check_matrix_fits(len(values), "PAM", "use CLARA")
        D = self._distance_matrix(values)
        if self.init == "build":
            start = build(D, k)
        else:
            start = draw(D, k, checks.check_random_state(self.random_state))
        medoids, self.n_swaps_ = swap(D, start, self.max_iter)
        self.n_iter_ = min(self.n_swaps_ + 1, self.max_iter)
        if self.n_swaps_ == self.max_iter > 0:
            base.warn_unconverged(self)
        labels, distances = base.nearest_center(values, values[medoids], **self._metric())
        return self._keep(values, medoids, labels, distances)


@dataclass(eq=False, repr=False, kw_only=True)
class CLARA(_Medoids):
    """Clustering Large Applications: PAM on samples, keeping the medoids that suit all rows best.

    Parameters
    ----------
    n_clusters : int, default=8
    metric, p
        As in ``PAM``.
    sample_size : int or None, default=None
        The rows in a sample, which includes the best medoids so far. None means 40 + 2k.
    n_draws : int, default=5
        The number of samples.
    random_state : int, RandomState or None, default=None

    Attributes
    ----------
    medoid_indices_, cluster_centers_, labels_, inertia_
        As in ``PAM``, for the whole table.
    sample_costs_ : array of shape (n_draws,)
        The cost of each sample's medoids on the whole table. ``inertia_`` is the least.

    References
    ----------
    Kaufman and Rousseeuw (1990), recalled. The defaults are those of ``clara`` in R's cluster.

    Examples
    --------
    >>> model = CLARA(2, random_state=0).fit([[0], [1], [2], [10], [11], [12]] * 100)
    >>> sorted(model.cluster_centers_.ravel().tolist()), model.inertia_
    ([1.0, 11.0], 400.0)
    """

    sample_size: int | None = None
    n_draws: int = 5

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Cluster the rows of X."""
        values, k = self._measurable(base.rows_to_fit(self, X)), self.n_clusters
        size = 40 + 2 * k if self.sample_size is None else self.sample_size
        checks.check_count("sample_size", size, least=k)
        checks.check_count("n_draws", self.n_draws)
        size = min(size, len(values))
        checks.check_matrix_fits(size, "CLARA's sample", "lower sample_size")
        rng = np.random.default_rng(checks.check_random_state(self.random_state).randint(2**31))
        best, costs = np.array([], dtype=np.intp), []
        for _ in range(self.n_draws):
            sample = _draw_sample(values, size, k, best, rng)
            D = self._distance_matrix(values[sample])
            medoids = sample[swap(D, build(D, k), MAX_SWAPS)[0]]
            labels, distances = base.nearest_center(values, values[medoids], **self._metric())
            costs.append(distances.sum())
            if np.argmin(costs) == len(costs) - 1:
                best = medoids
                self._keep(values, medoids, labels, distances)
        self.sample_costs_ = np.array(costs)
        return self


def _draw_sample(
    X: Floats, size: int, k: int, kept: Integers, rng: np.random.Generator
) -> Integers:
    """Draw row numbers that include the kept ones and at least k distinct rows."""
    drawn = rng.choice(len(X), size, replace=False)
    sample = np.concatenate([kept, drawn[~np.isin(drawn, kept)]])[:size]
    # In a table of mostly duplicates, a sample may hold too few distinct rows for k medoids.
    while len(distinct := np.unique(X[sample], axis=0)) < k:
        unseen = np.flatnonzero(base.nearest_center(X, distinct, metric="chebyshev")[1] > 0)
        sample = np.append(sample, rng.choice(unseen))
    return np.sort(sample)
