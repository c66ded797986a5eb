"""The values of the columns to analyse, or one error that names every column in doubt."""

import re

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from helpers._core.checks import Floats, Integers
from helpers.tables.advice import option
from helpers.tables.columns import MAX_CATEGORIES, Column
from helpers.tables.decimals import Doubts
from helpers.tables.header import clean_name
from helpers.tables.numbers import AMBIGUOUS, UNIT, as_bytes, matches


def check_cells(columns: list[Column], keep: set[str], doubts: Doubts, rows: Integers) -> list[str]:
    """Return notes on numeric columns. In those not in ``keep``, text is an error."""

    def where(column: Column, row: int) -> str:
        return f"{column.cells[row].as_py()[:40]!r} in row {rows[row]} of column '{column.name}'"

    notes, marks, texts, infinite, mixed = [], {}, {}, {}, {}
    for column in columns:
        name, strays, doubt = column.name, column.strays, doubts.get(column.name, "")
        if doubt is None:
            marks[name] = where(column, int(matches(column.cells, AMBIGUOUS).argmax()))
        elif doubt:
            notes.append(doubt)
        if len(strays) and name in keep:
            notes.append(f"Read {len(strays):,} cell(s) of text in column '{name}' as missing.")
        elif len(strays):
            texts[name] = where(column, strays[0])
        if (is_infinite := np.isinf(column.values)).any():
            infinite[name] = where(column, int(is_infinite.argmax()))
        if column.formatted and (units := _units(column)):
            notes.append(f"Dropped the currency or percent sign in column '{name}'.")
            # 0.5 beside 12% may be 50% or 0.5%.
            bare = np.nan_to_num(column.values[~matches(column.cells, "%")]).any()
            if name not in keep and (len(units) > 1 or (units == {"%"} and bare)):
                mixed[name] = f"column '{name}' ({', '.join(sorted(units))} in some cells only)"
    either = f"{option('decimal', '.')} or {option('decimal', ',')}"
    remedy = f"{option('keep', *texts)} to read such cells as missing, or {option('drop', *texts)}"
    faults = {
        f"may have a decimal mark or a thousands separator; pass {either}": marks,
        f"is not a number; correct it, or pass {remedy}": texts,
        f"is infinite; correct it, or pass {option('missing', 'inf', '-inf')}": infinite,
        f"mixes units; correct it, or take the bare numbers with {option('keep', *mixed)}": mixed,
    }
    if errors := [f"{' and '.join(at.values())} {fault}" for fault, at in faults.items() if at]:
        raise ValueError(". Also, ".join(errors))
    return notes


def _units(column: Column) -> set[str]:
    data = as_bytes(column.cells)[0]
    if ((data >= ord("+")) & (data <= ord("9"))).all():
        return set()
    rests = pc.ascii_trim(column.cells.filter(~np.isnan(column.values)), "0123456789.,-").unique()
    return set(re.findall(UNIT, " ".join(rests.to_pylist())))


def as_numbers(column: Column) -> dict[str, Floats]:
    """Return a column as numbers: dates as days, and categories as 0/1 columns."""
    if column.has_numbers:
        return {column.name: column.values}
    name, texts = column.name, column.as_text()
    if column.is_text_date:
        dates = pd.to_datetime(texts, format="ISO8601", utc=True, errors="coerce")
        if dates.count() < column.filled:
            raise ValueError(f"to keep column '{name}', write its dates like 2024-01-31")
        days = (dates - pd.Timestamp(0, tz="UTC")) / pd.Timedelta(days=1)
        return {f"{name} (days since 1970)": days.to_numpy()}
    if (count := texts.nunique()) > MAX_CATEGORIES:
        limit = f"{option('keep')} takes at most {MAX_CATEGORIES}"
        raise ValueError(f"column '{name}' is text with {count:,} distinct values; {limit}")
    flags = pd.get_dummies(texts, drop_first=count == 2, dtype=float).mask(texts.isna(), axis=0)
    return {clean_name(f"{name}={label}"): flags[label].to_numpy() for label in flags.columns}
