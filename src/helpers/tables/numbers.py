"""Cells as numbers, however they are spelt. Each function takes a whole column at once."""

from contextlib import suppress
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from helpers._core.checks import Floats, Integers

Flags = NDArray[np.bool_]
Cells = Any  # a pyarrow array, for which there are no type stubs

MISSING = {"", "?", "-", "--", "---", "–", "—", ".", "..", "...", "na", "n/a", "n.a.", "n.a", "nan"}
MISSING |= {"<na>", "nat", "null", "(null)", "none", "nil", "missing", "unknown", "\\n", "#n/a"}
MISSING |= {"#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "#spill!", "#calc!"}
UNIT = r"%|(?:US|[ACRS])?\$|[£¥₠-₿]|\b(?:USD|EUR|GBP|CHF|JPY|INR|kr)\b|" + "zł|Kč|Kc\u030c"
# 1.234 and 1,234 are valid with either decimal mark, and mean different numbers.
AMBIGUOUS = r"^\D*[1-9]\d{0,2}[.,]\d{3}\D*$"
# T parts the thousands, in threes or in the Indian way (12,34,567). M is the decimal mark.
GROUPED = r"[1-9]\d{0,2}([T '’]\d{3})+|[1-9]\d?(T\d\d)+T\d{3}"
DIGITS = rf" *((({GROUPED}|\d+)(M\d*)?|M\d+)([eE][-+]?\d+)?|(?i:inf|infinity)) *"
SIGNED = rf"^(\({DIGITS}\)|[-+]?{DIGITS}|{DIGITS}-)$"


def matches(cells: Cells, pattern: str) -> Flags:
    """Flag the cells in which a regular expression is found."""
    return np.array(pc.match_substring_regex(cells, pattern))


def lengths(cells: Cells) -> Integers:
    """Return each cell's length in bytes."""
    return np.asarray(pc.binary_length(cells))


def as_bytes(cells: Cells) -> tuple[NDArray[np.int8], Integers]:
    """Return all cells' bytes, and where each cell starts and the last ends. No cell is null.

    A look at these is many times faster than a pattern. All that is not ASCII is negative.
    """
    _, offsets, data = cells.buffers()
    edges = np.frombuffer(offsets, np.int32)[cells.offset : cells.offset + len(cells) + 1]
    return np.frombuffer(data or b"", np.int8)[edges[0] : edges[-1]], edges - edges[0]


def spelt_as(cells: Cells, words: set[str]) -> Flags:
    """Flag the cells that are one of some lower-case words, in any case."""
    return np.array(pc.is_in(pc.utf8_lower(cells), pa.array(words, pa.string())))


def to_numbers(cells: Cells) -> tuple[Floats, bool]:
    """Return each cell's number or NaN, and whether any has a comma, a unit or the like.

    The mark in 1.234 or 1,234 counts as a decimal mark here; ``settle_marks`` may overrule that.

    >>> to_numbers(pa.array(["1.234,5", "($1,200.50)", "12 %", "12 or so"]))[0].tolist()
    [1234.5, -1200.5, 12.0, nan]
    """
    numbers, has_commas = np.full(len(cells), np.nan), "," in "".join(cells[:50].to_pylist())
    data, edges = as_bytes(cells)
    last = np.r_[np.int8(0), data].take(edges[1:])
    ends_in_digit = (last >= ord("0")) & (last <= ord("9")) & (edges[1:] > edges[:-1])
    plain = cells if ends_in_digit.all() else cells.filter(ends_in_digit)
    with suppress(pa.ArrowInvalid):
        _cast(plain[:50], has_commas)  # Arrow is slow to fail on a long column
        numbers[ends_in_digit] = _cast(plain, has_commas)
    if (rest := np.isnan(numbers)).any():
        others = cells.filter(rest).dictionary_encode()
        numbers[rest] = _formatted_numbers(others.dictionary)[others.indices]
    return numbers, bool(has_commas and not rest.all() or not np.isnan(numbers[rest]).all())


def valid_with(cells: Cells, mark: str) -> Flags:
    """Flag the cells, bare of units, that are numbers if this is the decimal mark."""
    thousands, decimal = (",", r"\.") if mark == "." else (r"\.", ",")
    return matches(cells, SIGNED.replace("T", thousands).replace("M", decimal))


def without_units(cells: Cells) -> Cells:
    """Drop one currency or percent sign, and put ASCII for typographic digits and signs."""
    cells = pc.replace_substring_regex(pc.utf8_normalize(cells, "NFKC"), "[−–]", "-")
    # Accounting formats show zero as "$ -".
    cells = pc.replace_substring_regex(cells, f"^({UNIT}) *-$|^- *({UNIT})$", "0")
    cells = pc.replace_substring_regex(cells, UNIT, "", max_replacements=1)
    return pc.utf8_trim_whitespace(pc.replace_substring(cells, "∞", "inf"))


def _formatted_numbers(cells: Cells) -> Floats:
    numbers, possible = (
        np.full(len(cells), np.nan),
        matches(cells, rf"^([^a-zA-Z]|(?i:inf)|{UNIT})"),
    )
    if possible.any():
        cells, positions = without_units(cells.filter(possible)), np.flatnonzero(possible)
        by_point = valid_with(cells, ".")
        by_comma = valid_with(cells, ",") & (~by_point | matches(cells, ","))
        for valid, thousands in [(by_point, "[, '’]"), (by_comma, "[. '’]")]:
            digits = pc.utf8_trim(cells.filter(valid), "()+- ")
            numbers[positions[valid]] = _cast(
                pc.replace_substring_regex(digits, thousands, ""), True
            )
        numbers[positions[matches(cells, "^[(-]|-$")]] *= -1
    return numbers


def _cast(cells: Cells, has_commas: bool) -> Cells:
    if has_commas:
        data, edges = as_bytes(cells)
        points = data + np.int8(ord(".") - ord(",")) * (data == ord(","))
        cells = pa.StringArray.from_buffers(len(cells), pa.py_buffer(edges), pa.py_buffer(points))
    return cells.cast(pa.float64())
