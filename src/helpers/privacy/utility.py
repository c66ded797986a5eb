"""What a release keeps: the clusters that its owner gets back."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from helpers._core.checks import Floats, Seed, as_matrix, check_random_state
from helpers.clustering._estimators import nearest_center
from helpers.indexes.external import adjusted_rand
from helpers.perturbation._restarts import best_centers
from helpers.perturbation.synthesis import as_table
from helpers.scaling import binary_unit, column_summary, shift_and_unit

STARTS, SAMPLE_ROWS = 10, 10_000


def recovery(
    X: ArrayLike,
    Y: ArrayLike,
    matched: bool = False,
    *,
    scaling: str = "z-score",
    ks: Iterable[int] = range(2, 7),
    random_state: Seed = 0,
) -> float:
    """Compare K-Means on a table with the labels that come back from K-Means on its release.

    The two runs have different starts, so even the table itself may score below 1.

    Parameters
    ----------
    X, Y : array-like
        The table and its release. Gaps are filled with means, and labels become 0/1 columns.
    matched : bool, default False
        Whether row i of Y is row i of X, which then gets that row's label. Otherwise it gets the
        label of the nearest center found on Y.
    scaling : {"z-score", "none", "min-max", "decimal"}
        The units of the clustering. They are the table's, unless Y has other columns.
    ks : iterable of int, default 2 to 6
        The numbers of clusters.
    random_state : int, RandomState or None
        For the 10 starts of K-Means, and for the 10,000 rows on which a longer table is fitted.

    Returns
    -------
    float
        The mean adjusted Rand index: 1 for the same clusters, about 0 for unrelated ones.

    References
    ----------
    Our own.

    Examples
    --------
    >>> recovery([0, 1, 10, 11], [2, 9], ks=[2])
    1.0
    """
    table, stream = as_table(X), check_random_state(random_state)
    ours, theirs = as_numbers(table, table), as_numbers(as_table(Y), table)
    same_columns = ours.shape[1] == theirs.shape[1]
    if not (len(ours) == len(theirs) if matched else same_columns):
        raise ValueError(f"cannot carry labels from shape {theirs.shape} back to {ours.shape}")
    ours, theirs = (
        in_units(ours, ours, scaling),
        in_units(theirs, ours if same_columns else theirs, scaling),
    )

    def centers(Z: Floats, k: int) -> Floats:
        sample = Z[stream.permutation(len(Z))[:SAMPLE_ROWS]]
        distinct, copies = np.unique(sample, axis=0, return_counts=True)
        return best_centers(distinct, copies.astype(float), k, STARTS, stream)

    pairs = [(ours, ours), (theirs if matched else ours, theirs)]
    labels = [[nearest_center(rows, centers(Z, k))[0] for rows, Z in pairs] for k in ks]
    return float(np.mean([adjusted_rand(*pair) for pair in labels]))


def as_numbers(table: pd.DataFrame, original: pd.DataFrame) -> Floats:
    """Turn labels into the original's 0/1 columns. A gap among numbers stays NaN."""
    if not any(dtype.kind in "Ob" for dtype in table.dtypes):
        return as_matrix(table, allow_missing=True).copy()
    parts = [
        column.astype(object).to_numpy()[:, None] == original[name].dropna().astype(object).unique()
        if column.dtype.kind in "Ob"
        else as_matrix(column.to_frame(), allow_missing=True)
        for name, column in table.items()
    ]
    return np.hstack(parts, dtype=float)


def in_units(T: Floats, reference: Floats, scaling: str) -> Floats:
    """Scale a table as the reference would be scaled. A gap becomes the reference's mean."""
    means = pd.DataFrame(reference).mean().fillna(0).to_numpy()
    T, reference = (np.where(np.isnan(A), means, A) for A in (T, reference))
    unit = shift_and_unit(scaling, *column_summary(reference))[1]
    return (T - means) / unit / binary_unit((reference - means) / unit)
