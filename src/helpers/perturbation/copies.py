"""Who is who when no column says so: rows too alike for chance are one person's."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree
from scipy.stats import false_discovery_control, poisson

from helpers._core.checks import Floats, Integers, as_codes, as_matrix
from helpers._core.parallel import thread_count
from helpers.clustering.nearest import nearest_rows
from helpers.perturbation.marginals import LEAST_PEOPLE, MOST_CODES, decimals

# One person's readings differ by at most this many standard deviations, in a typical column.
TIGHT = 0.1
NEIGHBOURS = 10
# So many islands of rows are hardly clusters, so they may be this loose in their loosest column.
MANY, LOOSE = 20, 0.5


def count_people(X: pd.DataFrame, ids: ArrayLike | None = None) -> Integers:
    """Number the people from 0, by their identifiers if there are any, else by their rows.

    Rows without an identifier might all be one person's, and count so.
    """
    if ids is not None:
        return as_codes(pd.Series(ids).astype("string").str.strip().fillna(""), len(X))
    numbers = X.select_dtypes("number")
    # A label is a number so far from the other labels that it always parts two rows.
    labels = [pd.factorize(column)[0] * 1e3 for _, column in X.drop(columns=numbers).items()]
    columns = [*(as_matrix(numbers, allow_missing=True).T if numbers.size else []), *labels]
    columns = [x for x in columns if pd.Series(x).nunique() > 1]
    if len(X.drop_duplicates()) >= LEAST_PEOPLE:
        # A column that rises with another, as pay does with hours, is no further evidence.
        columns = list({pd.Series(x).rank().to_numpy().tobytes(): x for x in columns}.values())
    measured = [x for x in columns if not _is_counter(x)]
    views = [columns, measured] if len(measured) < len(columns) else [columns]
    found = [_clumps(np.column_stack(view)) for view in views if len(view) > 1]
    return join_people(np.arange(len(X)), *found)


def join_people(*numberings: Integers) -> Integers:
    """Make one person of the rows that any of the numberings calls one."""
    rows = np.arange(len(numberings[0]))
    firsts = [pd.Series(rows).groupby(people).transform("first") for people in numberings]
    return _components(np.column_stack(firsts), np.ones((len(rows), len(firsts)), dtype=bool))


def robust_units(X: Floats) -> Floats:
    """The middle of the distinct values gives a unit that a typo or a mass of zeros cannot bend."""
    return np.array(
        [np.subtract(*np.nanquantile(np.unique(x), [0.84, 0.16])) / 2 or 1 for x in X.T]
    )


def _is_counter(x: Floats) -> bool:
    """A visit's or an order's number runs 1, 2, 3, ... and so parts one person's readings."""
    values, counts = np.unique(x, return_counts=True)
    return bool((np.diff(values) == 1).all() and (np.diff(counts) <= 0).all())


def _measurements(X: Floats) -> int:
    """Count the columns over which distances are averaged. Equal codes make no rows tight."""
    return int((pd.DataFrame(X).nunique() > MOST_CODES).sum()) or X.shape[1]


def _components(neighbours: Integers, linked: np.ndarray) -> Integers:
    links = np.ones(linked.sum()), (linked.nonzero()[0], neighbours[linked])
    return connected_components(coo_array(links, shape=(len(linked),) * 2), directed=False)[1]


def _clumps(X: Floats) -> Integers:
    """Number the clumps of rows that are tight, stand apart, and are too full for chance."""
    unit = robust_units(X) * np.sqrt(_measurements(X))
    Z = np.nan_to_num((X - np.nanmedian(X, axis=0)) / unit, nan=1e3)
    points, rows, copies = np.unique(Z, axis=0, return_inverse=True, return_counts=True)
    # A rough, bounded search spares most rows of a wide table the full one.
    search = KDTree(points).query(
        points, [2], eps=2, distance_upper_bound=2 * TIGHT, workers=thread_count()
    )
    second = np.ravel(search[0])
    close: np.ndarray = np.isfinite(second) | (copies > 1)
    shape = len(points), min(NEIGHBOURS + 1, len(points))
    distances, neighbours = np.full(shape, np.inf), np.zeros(shape, dtype=np.intp)
    distances[close], neighbours[close] = nearest_rows(points[close], points, shape[1])

    step = min(10.0 ** -decimals(x) / u for x, u in zip(X.T, unit, strict=True))
    gaps = np.zeros(shape, dtype=bool)
    free = (points != points[neighbours[:, 1]]).sum(axis=1, keepdims=True)
    gaps[close, :-1] = _gaps(
        distances[close], copies[neighbours[close]], free[close], step, close.mean()
    )
    before_gap = np.arange(shape[1]) <= np.where(gaps.any(axis=1), gaps.argmax(axis=1), -1)[:, None]
    # A clump with more rows than we look at shows no gap, but is an island of the whole graph.
    islands = before_gap | (close & ~before_gap[:, 0])[:, None]
    found = []
    for linked in (before_gap, islands):
        clumps = _components(neighbours, linked)[rows]
        apart = np.bincount(clumps, before_gap[rows, 0]) > 0
        apart |= np.bincount(clumps[np.unique(rows, return_index=True)[1]]) > NEIGHBOURS
        real = apart & (apart.any() and _too_alike(X, Z, clumps, many=apart.sum() >= MANY))
        found.append(np.where(real[clumps], clumps, len(X) + np.arange(len(X))))
    people = join_people(*found)
    repeated = np.bincount(people)[people] > 1
    if repeated.mean() > 0.5:
        # Most rows are repeated readings, so the rest are too, where two people's clumps touch.
        spacing = np.where(copies > 1, 0, distances[:, 1])[rows[repeated]]
        reach = 3 * np.quantile(spacing[np.isfinite(spacing)], 0.9)
        people = join_people(people, _components(neighbours, distances <= reach)[rows])
    return people


def _gaps(
    distances: Floats, copies: Integers, free: Integers, step: float, share: float
) -> np.ndarray:
    """Mark each row's near neighbours after which the next is farther than chance explains.

    The rows are that ``share`` of the table which has a near neighbour at all. ``free`` counts
    the columns in which each differs from its nearest.
    """
    # Equal rows may differ by a rounding step, so equal answers to short questions leave no gap.
    floored = np.maximum(distances, step)
    ratios, others = floored[:, :-1] / floored[:, 1:], copies.cumsum(axis=1)[:, :-1] - 1
    gaps = (distances[:, :-1] <= 2 * TIGHT) & (ratios <= 0.5) & (ratios**others <= 0.1)
    if gaps.any():
        # Scattered at random in d dimensions, j rows keep within a share of the way to the next
        # with the chance share ** (j d). Derived columns lower d, so it is measured.
        doubling = np.median(np.log2(floored[:, -1] / floored[:, floored.shape[1] // 2]))
        dimensions = np.minimum(1 / np.clip(doubling, 0.2, 1), free)
        chance = np.where(gaps, ratios ** (others * dimensions), 1).min(axis=1)
        chance = false_discovery_control(chance) / share
        # Less evidence will do for one row if most rows have as much.
        gaps[chance > (0.1 if np.mean(chance <= 0.1) * share > 0.5 else 0.01), 1:] = False
    return gaps


def _too_alike(X: Floats, Z: Floats, clumps: Integers, many: bool) -> np.ndarray:
    """Say which clumps are tight, and hold more rows than independent columns would put there."""
    n, sizes, by_clump = len(X), np.bincount(clumps), pd.DataFrame(Z).groupby(clumps)
    low, high, raw = by_clump.min(), by_clump.max(), pd.DataFrame(X).groupby(clumps)
    inside = np.column_stack(
        [
            z.searchsorted(high[c], "right") - z.searchsorted(low[c])
            for c, z in enumerate(np.sort(Z.T))
        ]
    )
    # Those who spent nothing on anything are still different people.
    inside[((raw.min() == 0) & (raw.max() == 0)).to_numpy()] = n
    expected = n * np.prod((inside - sizes[:, None] + 0.5) / n, axis=1)
    chance = np.where(sizes > 1, poisson.sf(sizes - 2, expected), 1)
    rare = (false_discovery_control(chance) < 0.02) & (sizes > 3 * n * np.prod(inside / n, axis=1))
    # A tenth of the table is more likely a tight cluster, unless its values agree to 2%.
    small = (sizes <= n / 10) | ~(raw.std() > 0.02 * raw.mean().abs()).any(axis=1).to_numpy()
    variances = by_clump.var().to_numpy()
    loose = many & (variances.max(axis=1) * _measurements(X) <= LOOSE**2) & (sizes > NEIGHBOURS)
    return rare & small & (loose | (variances.sum(axis=1) <= TIGHT**2))
