"""The evidence of repeated readings that are too loose to tell whose each is."""

import numpy as np
import pandas as pd
from scipy.special import digamma

from helpers._core.checks import Floats, Integers
from helpers.clustering.nearest import nearest_rows
from helpers.perturbation.copies import MANY, robust_units
from helpers.perturbation.marginals import MOST_CODES

SIZES = np.array([1, 2, 3, 4, 6, 8, 12, 16, 24, 32])


def comes_in_bunches(table: pd.DataFrame, people: Integers) -> bool:
    """Say whether rows that count as a person each lie in bunches, in space or in the file."""
    numbers = table.select_dtypes("number")
    measured = (numbers.nunique() > MOST_CODES) & (numbers.notna().mean() > 0.5)
    rows = numbers.loc[:, measured].reset_index(drop=True).dropna().drop_duplicates()
    X, alone = rows.to_numpy(dtype=float), (np.bincount(people)[people] == 1)[rows.index]
    if X.shape[1] < 2 or len(X) < 2 * MANY or alone.sum() < MANY:
        return False
    Z = X / robust_units(X)
    return _in_runs(Z[alone]) or _in_space(Z, alone)


def _in_runs(Z: Floats) -> bool:
    """A person's readings are usually filed together: short steps from row to row, then a leap."""
    signs = np.sign(np.diff(Z, axis=0))
    # A column by which the file is sorted, or which seldom changes, has short steps anyway.
    Z = Z[:, (abs(signs.mean(axis=0)) < 0.3) & (abs(signs).mean(axis=0) > 0.5)]
    shuffled = np.random.RandomState(0).permutation(Z)
    steps, by_chance = (np.linalg.norm(np.diff(rows, axis=0), axis=1) for rows in (Z, shuffled))
    rare, usual = np.quantile(by_chance, [0.05, 0.5])
    short, leaps = steps < min(rare, 0.4 * usual), steps > usual
    # A time series, or a file sorted by cluster, has few leaps.
    return bool(Z.shape[1] > 1 and short.mean() > 0.4 and leaps.sum() >= max(10, len(Z) / 80))


def _in_space(Z: Floats, alone: np.ndarray) -> bool:
    """Among scattered rows, the distance to the j-th nearest grows as one power of j.

    Among bunches of j rows, it jumps and then slows down.
    """
    j = SIZES[len(Z) >= (SIZES + 1) * MANY]
    logs = np.log(nearest_rows(Z[alone][:: alone.sum() // 1000 + 1], Z, 4 * j[-1] + 1)[0] + 1e-12)
    near, far = ((logs[:, 2 * k] - logs[:, k]) / (digamma(2 * k) - digamma(k)) for k in (j, 2 * j))
    # On a grid the distances tie, and seem to grow more slowly than the columns allow.
    jumps = np.median(near, axis=0) > 1.5 * np.maximum(np.median(far, axis=0), 1 / Z.shape[1])
    error = (near - far).std(axis=0) * np.sqrt(np.maximum((j + 1) / alone.sum(), 1 / len(logs)))
    return bool((jumps & ((near - far).mean(axis=0) > 3 * error)).any())
