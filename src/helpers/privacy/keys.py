"""The evidence that a column names people, when its name does not say so."""

import numpy as np
import pandas as pd

from helpers.perturbation.marginals import LEAST_PEOPLE, MOST_CODES, is_round
from helpers.tables.reading import Inspection


def fixed_by(key: pd.Series, table: pd.DataFrame, codes: pd.DataFrame) -> list[str]:
    """The columns that are constant within the key's values, and are not derived from it."""
    # The commonest value is left out: all who have no debt pay no interest.
    again = key.duplicated() & (key >= 0) & (key != key.mode()[0])
    measured = key.name in table and table[key.name].dtype.kind == "f"
    # Nobody is numbered in fractions, so those are evidence only where most rows repeat one.
    if again.sum() < (len(key) / 2 if measured and (table[key.name] % 1 > 0).any() else 10):
        return []
    some = _some(key).sort_index()
    cells = _rows(codes, some.index).drop(columns=key.name, errors="ignore")
    again = some.duplicated() & again[some.index]
    firsts = cells.groupby(some).first()
    rows, expected = cells[again].to_numpy(), firsts.loc[some[again]].to_numpy()
    shuffled = np.random.RandomState(0).permutation(expected)
    # A gap differs from nothing.
    differ, by_chance = ((abs(rows - other) > 0).sum(axis=0) for other in (expected, shuffled))
    fixed = firsts.loc[:, (by_chance >= 10) & (differ <= 0.05 * by_chance)]
    if measured and np.count_nonzero(np.diff(key)) >= len(firsts):
        # Unless the file is in the key's order, what rises or falls with it is derived from it.
        steps = fixed.loc[table[key.name].groupby(key).first().dropna().sort_values().index].diff()
        fixed = fixed.loc[:, (steps > 0).any() & (steps < 0).any()]
    return list(fixed)


def steadies(found: Inspection, key: pd.Series, codes: pd.DataFrame) -> bool:
    """Say whether a measurement varies far less within the key's values than to the next value."""
    values = found.labelled.get(key.name)
    numeric = values is not None and values.dtype.kind == "f"
    key = key[(key >= 0) & (key != key.mode()[0])]
    if _is_date(found, key.name) or (numeric and (values % 1 > 0).any()):
        return False
    if key.nunique() < MOST_CODES - 1 or key.value_counts().quantile(0.25) < 2:
        return False
    key = _some(values[key.index] if numeric else key).sort_values(kind="stable")
    ranks = _rows(codes, key.index)
    steps = ranks.loc[:, (ranks.max() >= MOST_CODES) & (found.labelled.dtypes == "float")].diff()
    within, between = steps[key.duplicated()].abs().groupby(key).mean(), steps[~key.duplicated()]
    varies = ((within > 0).mean() > 0.5) & (between.count() >= key.nunique() / 2)
    # Taking off the trend spares a key such as age, with which others merely rise.
    jumps = between.abs().mean() - between.mean().abs()
    return bool((varies & (within.mean() < 0.4 * jumps)).any())


def _some(key: pd.Series) -> pd.Series:
    """A shuffled sample with every value of the key. More rows would take long and add nothing."""
    key = key.sample(frac=1, random_state=0)
    return key.groupby(key).head(max(5, 2_000 // key.nunique()))


def _rows(codes: pd.DataFrame, index: pd.Index) -> pd.DataFrame:
    """Some rows' codes, with NaN for a gap. pandas' ``mask`` would go column by column."""
    rows = codes.loc[index].to_numpy()
    return pd.DataFrame(np.where(rows < 0, np.nan, rows), index, codes.columns)


def _is_date(found: Inspection, name: str) -> bool:
    days = f"{name} (days since 1970)"
    return found.left_out.get(name) == "date or time" or days in found.labelled


def may_name_people(found: Inspection, name: str, fixes: dict[str, list[str]]) -> bool:
    """Say whether a column counts up, repeats many digits, or ``fixes`` what a person has once."""
    table, count, fixed = found.labelled, found.candidates[name].nunique(), fixes[name]
    measured = name in table and table[name].dtype.kind == "f"
    if measured and count == len(table) > LEAST_PEOPLE and (table[name] % 1 == 0).all():
        return table[name].is_monotonic_increasing or np.ptp(table[name]) == count - 1
    if _is_date(found, name):
        return False
    if measured and not fixed and LEAST_PEOPLE <= count <= min(MOST_CODES, table[name].count() / 5):
        # So few values would be published as codes, but these could be a few people's salaries.
        labelled = any(name in names for names in fixes.values())
        return not labelled and np.mean(~is_round(table[name].dropna().unique())) > 0.75
    if len(fixed) != 1:
        return len(fixed) > 1
    # A word that fixes one column is a label beside its code, and so is a code that spells a word.
    other = table[fixed[0]]
    if not measured:
        return found.left_out.get(name) == "identifier"
    one_to_one = other.nunique() >= count - 1 > 1
    return other.dtype.kind == "f" if one_to_one else count >= LEAST_PEOPLE
