"""Input checks, so that bad input gets the same message from every function."""

from collections.abc import Collection
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.intp]
Seed = int | np.random.RandomState | None

# An n x n matrix of float64 takes 3.2 GB at this size.
MAX_MATRIX_ROWS = 20_000
LARGEST_FLOAT = float(np.finfo(float).max)


def masked_as_nan(X: ArrayLike) -> ArrayLike:
    """Turn the masked cells of a masked array into gaps: NumPy would use the values under them."""
    return np.where(X.mask, np.nan, X.data) if isinstance(X, np.ma.MaskedArray) else X


def as_matrix(X: ArrayLike, *, allow_missing: bool = False) -> Floats:
    """Return X as a 2-D float array; a flat list is one column. It may share X's memory."""
    if isinstance(X, pd.DataFrame):
        for name, dtype in X.dtypes.items():
            if dtype.kind in "mM":
                raise ValueError(f"column {name!r} holds dates or times; convert it to numbers")
    if np.iscomplexobj(X):
        raise ValueError("the table must hold real numbers, not complex ones")
    try:
        if isinstance(X, pd.DataFrame | pd.Series):
            X = X.astype(np.float64)
        values = np.asarray(masked_as_nan(X), dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise ValueError(f"the table must hold numbers only: {error}") from None
    if values.ndim == 1:
        values = values[:, None]
    if values.ndim != 2 or values.size == 0:
        raise ValueError(f"need a table with rows and columns, got shape {values.shape}")
    if not np.isfinite(values).all():
        refuse_columns(X, np.isinf(values).any(axis=0), "has infinite values")
        if not allow_missing:
            problem = "has missing values (NaN); fill them first, for instance with fill_means"
            refuse_columns(X, np.isnan(values).any(axis=0), problem)
    return values


def refuse_columns(X: ArrayLike, faulty: Any, problem: str) -> None:
    """Raise an error that names the first faulty column, if there is one."""
    if faulty.any():
        position = int(faulty.argmax())
        name = X.columns.tolist()[position] if isinstance(X, pd.DataFrame) else position
        raise ValueError(f"column {name!r} {problem}")


def with_labels(X: ArrayLike, values: Floats) -> Any:
    """Give the values the row and column labels of X, if X has any."""
    if isinstance(X, pd.DataFrame):
        return pd.DataFrame(values, index=X.index, columns=X.columns)
    return values


def as_codes(labels: ArrayLike, n_rows: int) -> Integers:
    """Number any labels 0, 1, 2, ... in order of first appearance."""
    if np.shape(labels) != (n_rows,):
        raise ValueError(f"need one label for each of {n_rows} rows, got shape {np.shape(labels)}")
    codes, _ = pd.factorize(labels if isinstance(labels, np.ndarray) else pd.Series(labels))
    if (codes < 0).any():
        raise ValueError("labels have missing values")
    return codes


def check_choice(name: str, value: object, choices: Collection[str]) -> None:
    """Refuse a value that is not one of the choices."""
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(choices)}; got {value!r}")


def check_count(name: str, value: Any, least: int = 1) -> None:
    """Refuse a value that is not a whole number of at least ``least``."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be a whole number of at least {least}; got {value!r}")


def check_real(
    name: str,
    value: Any,
    *,
    above: float = -np.inf,
    least: float = -np.inf,
    most: float = LARGEST_FLOAT,
) -> None:
    """Refuse a value that is not a real number in bounds. Only ``most=np.inf`` admits infinity."""
    is_real = isinstance(value, Real) and not isinstance(value, bool)
    if not (is_real and above < float(value) and least <= float(value) <= most):
        bounds = {"above": above, "of at least": least, "of at most": most}
        limits = [f" {words} {x:g}" for words, x in bounds.items() if abs(x) < LARGEST_FLOAT]
        kind = "finite number" if most == LARGEST_FLOAT else "number"
        raise ValueError(f"{name} must be a {kind}{' and'.join(limits)}; got {value!r}")


def check_clusters(X: Floats, k: int) -> None:
    """Refuse more clusters than X has distinct rows."""
    check_count("n_clusters", k)
    # The first few rows nearly always settle it, without sorting the table.
    for rows in (X[: 4 * k], X):
        distinct = len(np.unique(rows, axis=0))
        if distinct >= k:
            return
    raise ValueError(f"cannot make {k} clusters from {distinct} distinct rows (n_samples={len(X)})")


def check_matrix_fits(n_rows: int, method: str, remedy: str, limit: int = MAX_MATRIX_ROWS) -> None:
    """Refuse a table whose n x n matrix is too large."""
    if n_rows > limit:
        raise ValueError(
            f"{method} needs an n x n matrix and takes at most {limit:,} rows, "
            f"got {n_rows:,}; {remedy}"
        )


def check_random_state(random_state: Seed) -> np.random.RandomState:
    """Return a random stream. Unlike scikit-learn's, None is never NumPy's global one."""
    if isinstance(random_state, np.random.RandomState):
        return random_state
    if random_state is not None:
        check_count("random_state", random_state, least=0)
    return np.random.RandomState(random_state)
