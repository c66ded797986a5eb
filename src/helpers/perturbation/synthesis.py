"""The synthetic release: made-up rows that have a table's noisy summaries, and so its clusters."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.stats import entropy

from helpers._core.checks import Floats, Integers, Seed, as_matrix, check_count, check_random_state
from helpers.clustering._estimators import nearest_center
from helpers.perturbation._restarts import best_centers
from helpers.perturbation.copies import count_people
from helpers.perturbation.encoding import Encoding, covariance
from helpers.perturbation.grouping import group_means, group_people
from helpers.perturbation.marginals import LEAST_PEOPLE, Rules, Weights, apportion

GROUP_SIZE = 20
# The standard deviation of each person's random weight. It moves the mean of 20 people three times
# as far as leaving one of them out does.
NOISE = 3 / np.sqrt(GROUP_SIZE)
# Detail that is not plainly there would fit the members and no stranger. So there is one center
# for this many groups' worth of people, and only distinct clusters make groups of the least size.
CAUTION = 2.5
KS = (*range(1, 11), 13, 16, 20, 25)
# K-Means runs on a sample of a table that has more cells, or over 10,000 rows.
ROUNDS, SAMPLE_CELLS = 20, 100_000
# The share of each step that a round takes. Longer steps fit the members more, and gain little.
STEP = 0.15


def synthesize(
    X: ArrayLike,
    group_size: int = GROUP_SIZE,
    ids: ArrayLike | None = None,
    random_state: Seed = None,
    *,
    scaling: str = "z-score",
    least_people: int = LEAST_PEOPLE,
) -> pd.DataFrame | Floats:
    """Make up as many rows as the table has, with its columns' shapes, correlations and clusters.

    Each person gets a random weight. The weighted table is reduced to summaries of many people:
    each column's distribution, the covariance, the means of groups, and the K-Means centers for
    several k. Rows are drawn around the groups' means, then nudged until they have those summaries.

    Parameters
    ----------
    X : array-like of shape (n, p)
        The table. It may have gaps, and a DataFrame may have columns of labels.
    group_size : int, default 20
        The least number of people behind a group's mean or a center.
    ids : array-like of shape (n,), optional
        Whose each row is. By default, rows that are too alike for chance are one person's.
    random_state : int, RandomState or None
        Whoever knows it knows the noise, so by default it comes from the operating system.
        The groups do not depend on it.
    scaling : {"z-score", "none", "min-max", "decimal"}
        The units in which the recipient will cluster.
    least_people : int, default 10
        A label, code or gap that fewer people hold does not show.

    Returns
    -------
    DataFrame or ndarray of shape (n, p)
        Rows that belong to nobody, in random order. A column in which fewer than 20 people have a
        number is blank.

    References
    ----------
    Our own. Drawing around groups' means is the condensation of Aggarwal and Yu (2004), recalled.

    Examples
    --------
    >>> from helpers import load_dataset
    >>> wine = load_dataset("wine")
    >>> made_up = synthesize(wine, random_state=0)
    >>> made_up.shape, len(made_up.merge(wine))
    ((178, 13), 0)
    """
    check_count("group_size", group_size, least=2)
    table, stream = as_table(X), check_random_state(random_state)
    people = count_people(table, ids)
    if (count := people.max() + 1) < group_size:
        alike = " (rows that are nearly equal count once, unless ids= says otherwise)"
        why = alike if ids is None and count < len(table) else ""
        raise ValueError(f"a group needs {group_size} people; the table has {count}{why}")
    weights = _weigh(people, stream)
    encoding = Encoding(table, weights, Rules(group_size, least_people, stream), scaling)
    Z, points, stretch = encoding.Z, encoding.points, encoding.stretch

    partitions = _partitions(points, weights, group_size)
    # The covariance ties the labels to the numbers, so groups are spent on the numbers' clusters.
    numbers = points * encoding.is_number if (stretch * encoding.is_number).any() else points
    splits = partitions if encoding.is_number.all() else _partitions(numbers, weights, group_size)
    groups = _groups(numbers, splits, people, group_size)
    most = np.clip(count / group_size / CAUTION, 2, 10)
    targets = [_centers(encoding, c, weights, group_size) for c in partitions if 1 < len(c) <= most]

    scores = _draw(Z, groups, weights, stream)
    for left in np.linspace(1, 0, ROUNDS, endpoint=False):
        Y = encoding.decode(scores)[1]
        # Scores that ran far from the values they decode to would stop responding.
        scores += 2 * STEP * (Y - scores) + STEP * _toward_covariance(Y, encoding.covariance)
        pulls = [_toward_centers(Y, centers, stretch, stream) for centers in targets]
        scores += STEP * left * sum(pulls) / np.sqrt(len(pulls) or 1)
    made_up = pd.DataFrame(encoding.decode(stream.permutation(scores))[0])
    if not isinstance(X, pd.DataFrame):
        return made_up.to_numpy()
    kinds = {c: kind for c, kind in enumerate(table.dtypes) if kind.kind in "iub"}
    made_up = made_up.astype(kinds, errors="ignore").set_axis(table.columns, axis=1)
    made_up.attrs["matched"] = False
    return made_up


def as_table(X: ArrayLike) -> pd.DataFrame:
    """A DataFrame as it is, with any labels; anything else as a table of numbers."""
    if isinstance(X, pd.DataFrame) and X.size:
        return X
    return pd.DataFrame(as_matrix(X, allow_missing=True))


def _weigh(people: Integers, stream: np.random.RandomState) -> Weights:
    """Weigh rows alike, except those of people who have unusually many. Then add the noise."""
    rows = np.bincount(people)
    plain = 1 / np.maximum(rows, np.quantile(rows, 0.75, method="lower"))
    noisy = plain * stream.gamma(1 / NOISE**2, NOISE**2, len(rows))
    return Weights(people, plain[people], noisy[people])


def _partitions(points: Floats, weights: Weights, size: int) -> list[Floats]:
    """The K-Means centers for each k. The seed is fixed, so that reruns show no other clusters."""
    fixed = np.random.RandomState(0)
    sample = _sample(points, fixed)
    distinct, rows = np.unique(points[sample], axis=0, return_inverse=True)
    mass = np.bincount(rows, weights.plain[sample]).astype(float)
    starts = int(np.clip(1e6 / distinct.size, 5, 60))
    ks = [k for k in KS if k <= max(2, (weights.people.max() + 1) / size)]
    return [best_centers(distinct, mass, k, starts if k <= 10 else 3, fixed) for k in ks]


def _sample(points: Floats, stream: np.random.RandomState) -> Integers:
    size = np.clip(SAMPLE_CELLS // points.shape[1], 2_000, 10_000)
    return stream.permutation(len(points))[:size]


def _groups(points: Floats, partitions: list[Floats], people: Integers, size: int) -> Integers:
    """Group whole people: first by the distinct clusters, and then in halves of the large ones."""
    means = pd.DataFrame(points).groupby(people).mean().to_numpy()

    def large_clusters(centers: Floats) -> Integers:
        while True:
            labels = nearest_center(means, centers)[0]
            sizes = np.bincount(labels, minlength=len(centers))
            if sizes.min() >= size:
                return labels
            centers = np.delete(centers, sizes.argmin(), axis=0)

    def cost(labels: Integers) -> float:
        """BIC, for each person, of Gaussian clusters with one covariance."""
        within = np.linalg.slogdet(covariance(means - group_means(means, labels)))[1]
        parameters = labels.max() * means.shape[1] * np.log(len(means)) / len(means)
        return within + 2 * entropy(np.bincount(labels)) + parameters

    clusters = min(map(large_clusters, partitions), key=cost)
    return group_people(means, np.arange(len(means)), int(2 * CAUTION * size), clusters)[people]


def _draw(Z: Floats, groups: Integers, weights: Weights, stream: np.random.RandomState) -> Floats:
    """Draw rows around each group's noisy mean, with the covariance pooled over all groups."""
    shares = np.bincount(groups, weights.noisy)
    means = np.column_stack([np.bincount(groups, z * weights.noisy) / shares for z in Z.T])
    spread = _power(covariance(Z - means[groups], weights.noisy), 0.5)
    draws = stream.standard_normal(Z.shape) @ spread
    homes = np.repeat(np.arange(len(means)), apportion(shares, len(Z)))
    return means[homes] + draws - group_means(draws, homes)


def _centers(encoding: Encoding, centers: Floats, weights: Weights, size: int) -> Floats:
    """The clusters' noisy means. A small cluster takes in its nearest rows until it has enough."""
    Z, points = encoding.Z, encoding.points
    labels, means = nearest_center(points, centers)[0], []
    for j, center in enumerate(centers):
        order = np.where(labels == j, -1, ((points - center) ** 2).sum(axis=1)).argsort()
        enough = weights.plain[order].cumsum().searchsorted(size) + 1
        rows = order[: max(np.sum(labels == j), enough)]
        means.append(np.average(Z[rows], axis=0, weights=weights.noisy[rows]))
    return np.array(means)


def _toward_centers(
    Y: Floats, centers: Floats, stretch: Floats, stream: np.random.RandomState
) -> Floats:
    """The step that lowers the SSE of the wanted centers, against that of those K-Means finds."""
    points, wanted = Y * stretch, centers * stretch
    sample = points[_sample(points, stream)]
    found = best_centers(sample, np.ones(len(sample)), len(centers), 2, stream)
    step = wanted[nearest_center(points, wanted)[0]] - found[nearest_center(points, found)[0]]
    return step / np.where(stretch > 0, stretch, 1)


def _toward_covariance(Y: Floats, wanted: Floats) -> Floats:
    """The shortest linear step that gives the rows the wanted covariance."""
    root = _power(covariance(Y), 0.5)
    inverse, deviations = np.linalg.inv(root), Y - Y.mean(axis=0)
    return deviations @ (inverse @ _power(root @ wanted @ root, 0.5) @ inverse) - deviations


def _power(matrix: Floats, exponent: float) -> Floats:
    values, vectors = np.linalg.eigh(matrix)
    return vectors * abs(values) ** exponent @ vectors.T
