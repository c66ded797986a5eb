"""Deciding whether the mark in 1.234 or 1,234 starts the decimals or parts the thousands."""

from functools import cache

import numpy as np

from helpers.tables.advice import option
from helpers.tables.columns import Column
from helpers.tables.numbers import AMBIGUOUS, Flags, lengths, matches, valid_with, without_units

# By column: a note on a mark that was presumed, or None if nothing settles the mark.
Doubts = dict[str, str | None]


def settle_marks(columns: list[Column], decimal: str | None, delimiter: str) -> Doubts:
    """Correct the numbers by the option, their own column, the other columns, or custom."""
    doubts: Doubts = {}
    elsewhere = cache(lambda sign: set().union(*(_proven(column, sign) for column in columns)))
    if delimiter == "," and decimal != "," and not any(column.formatted for column in columns):
        return doubts
    for column in columns:
        if not (doubtful := _doubtful(column)).any():
            continue
        cells = column.cells.filter(doubtful)
        sign = "." if "." in cells[0].as_py() else ","
        # A workbook's stored numbers have points, and say nothing of how typed commas are meant.
        evidence = "," if sign == "," and not delimiter else "[.,]"
        own = {decimal} if decimal else _proven(column, evidence)
        marks = own or elsewhere(evidence) or _customary(column, doubtful, delimiter)
        if len(marks) != 1:
            doubts[column.name] = None
            continue
        doubtful[doubtful] = matches(cells, "," if marks == {"."} else r"\.")
        column.values[doubtful] = np.round(column.values[doubtful] * 1000)
        if not own and (sign, delimiter, marks) != (".", ",", {"."}):
            role = "decimal mark" if {sign} == marks else "thousands separator"
            read = f"Read the {'point' if sign == '.' else 'comma'} in column '{column.name}'"
            doubts[column.name] = f"{read} as a {role}; {option('decimal')} changes that."
    return doubts


def _doubtful(column: Column) -> Flags:
    # Arithmetic rules out many cells far faster than the pattern would.
    size, length = abs(column.values.clip(-1000, 1000)), lengths(column.cells)
    doubtful = (size >= 1) & (size < 1000) & (size.round(3) == size)
    doubtful &= length - (size >= 10) - (size >= 100) - (column.values < 0) >= len("1.234")
    doubtful[doubtful] = matches(column.cells.filter(doubtful), AMBIGUOUS)
    return doubtful


def _proven(column: Column, evidence: str) -> set[str]:
    """Return the decimal marks that cells prove: 1.5 and 1,234,567 both prove the point."""
    cells = column.cells.filter(~np.isnan(column.values))
    cells = cells.filter(matches(cells, evidence) & ~matches(cells, AMBIGUOUS))[:200]
    return {mark for mark in ".," if valid_with(without_units(cells), mark).any()}


def _customary(column: Column, doubtful: Flags, delimiter: str) -> set[str]:
    cells = column.cells.filter(doubtful)
    marks = {mark for mark in ".," if matches(cells, f"[{mark}]").any()}
    # 950 beside 1.234, or 45.000 beside 52.500, could well be whole numbers.
    maybe_whole = np.nan_to_num(column.values[~doubtful]).any() or matches(cells, r"0\D*$").all()
    unclear = maybe_whole or (marks == {","} and delimiter != ";")
    return {"."} if delimiter == "," else set() if unclear else marks
