"""From delimited text to its cells, before anything is known about headers or numbers."""

import csv
import io
import re
from collections import Counter
from contextlib import suppress
from itertools import islice
from statistics import mode
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from charset_normalizer import from_bytes

from helpers._core.checks import Integers
from helpers.tables.advice import option
from helpers.tables.files import check_size
from helpers.tables.numbers import Cells, as_bytes, to_numbers

MAX_ROW_BYTES = MAX_ODD_ROWS = 1_000_000
# Left to choose among all encodings, the detector takes a short file's £ or ñ for other letters.
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
DELIMITER_NAMES = {"tab": "\t", "\\t": "\t", "space": " "}


def text_columns(
    content: bytes, delimiter: str | None, encoding: str | None, notes: list[str]
) -> tuple[list[Cells], Integers, str]:
    """Return the columns of stripped cells, how many cells each row had, and the delimiter."""
    lines = _count_lines(content)  # before decoding, which may take several times the memory
    content = _decode(content, encoding, notes).strip("\ufeff\x1a").encode().replace(b"\0", b"")
    check_size(len(content))
    start = content[:10_000]
    if len(re.findall(rb"[\x01-\x08\x0e-\x19]", start)) > len(start) / 100 or start[:4] == b"%PDF":
        raise ValueError("this is a binary file, not a table; save it as CSV, xlsx or Parquet")
    if re.match(rb'\s*(<\?xml|<!|<html|<table|\{["\n]|\[[{\n])', start):
        raise ValueError("this is JSON, XML or HTML; save the table as CSV, xlsx or Parquet")
    delimiter = DELIMITER_NAMES.get(delimiter, delimiter) if delimiter else _sniff(content)
    if len(delimiter.encode()) != 1 or delimiter in '"\r\n':
        raise ValueError(f"{option('delimiter', delimiter)} must be one character, tab or space")
    return *_columns(content, delimiter, lines), delimiter


def _count_lines(content: bytes) -> int:
    """Count the lines, and refuse text that is plainly past the limits."""
    blocks = np.split(np.frombuffer(content, np.uint8), range(0, len(content), MAX_ROW_BYTES)[1:])
    counts = np.array([[np.count_nonzero(block == c) for c in b"\r\n\t;,"] for block in blocks])
    if not counts[:-1, :2].any(axis=1).all():
        raise ValueError(f"the limit for one row is {MAX_ROW_BYTES // 10**6} MB")
    check_size(0, counts.sum(axis=0).max())
    return int(counts[:, :2].sum(axis=0).max()) + (content[-2:].strip(b"\0")[-1:] not in b"\r\n")


def _decode(content: bytes, encoding: str | None, notes: list[str]) -> str:
    if encoding:
        try:
            return content.decode(encoding)
        except (LookupError, UnicodeError) as error:
            raise ValueError(f"{option('encoding', encoding)} does not work ({error})") from None
    match = from_bytes(content, cp_isolation=ENCODINGS, threshold=100).best()
    if match is None:
        raise ValueError(f"this is a binary file, or text that needs {option('encoding')}")
    if match.encoding == "cp1252" and not content.isascii():
        notes.append(f"Read as Windows-1252; {option('encoding')} mends garbled names.")
    return str(match)


def _first_rows(content: bytes, delimiter: str) -> list[list[str]]:
    lines, rows = io.StringIO(content[:500_000].decode(errors="ignore"), newline=None), list[Any]()
    with suppress(csv.Error):  # a stray quote, which is reported later
        rows.extend(islice(csv.reader(lines, delimiter=delimiter, skipinitialspace=True), 100))
    return rows


def _sniff(content: bytes) -> str:
    """Pick the delimiter that gives the most rows of one width, and the most numbers.

    csv.Sniffer is misled by titles and by decimal commas.
    """

    def score(delimiter: str) -> float:
        if not (rows := [row for row in _first_rows(content, delimiter) if len(row) > 1]):
            return 0
        numbers, _ = to_numbers(pa.array([cell.strip() for row in rows for cell in row[:20]]))
        return max(Counter(map(len, rows)).values()) * (2 - np.isnan(numbers).mean())

    scores = {delimiter: score(delimiter) for delimiter in "\t;|,"}
    if max(scores.values()) >= 2:
        return max(scores, key=scores.__getitem__)
    return " " if score(" ") >= 4 else ","


def _columns(content: bytes, delimiter: str, lines: int) -> tuple[list[Cells], Integers]:
    """Arrow takes rows of one width, so the odd ones are set aside, padded, and put back."""
    content += b"" if content.endswith((b"\r", b"\n")) else b"\n"
    width = mode([len(row) for row in _first_rows(content, delimiter) if row] or [1])
    check_size(0, lines * width, width)
    # Arrow would take the spaces that align columns for cells, or for text before a quote.
    if delimiter == " ":
        while b"  " in content:
            content = content.replace(b"  ", b" ")
        content = content.lstrip(b" ").replace(b"\n ", b"\n").replace(b"\r ", b"\r")
        check_size(0, content.count(b" "))
    elif b'"' in content and b' "' in content:
        content = re.sub(f'(^|[\n{re.escape(delimiter)}]) +"'.encode(), rb'\1"', content)
    table, odd = _split(content, delimiter, width)
    last_line = content[content.rfind(b"\n", 0, -1) + 1 :]
    if len(table) + len(odd) < lines or last_line.count(b'"') % 2:
        _check_quotes(content, delimiter)
    widths, positions = np.full(len(table) + len(odd), width), [row.number - 1 for row in odd]
    if odd:
        widths[positions] = [row.actual_columns for row in odd]
        check_size(0, lines * (width := int(widths.max())), width)
        padded = "".join(f"{row.text}{delimiter * (width - row.actual_columns)}\n" for row in odd)
        both = table, _split(padded.encode(), delimiter, width)[0]
        order = np.argsort(np.append(np.delete(np.arange(len(widths)), positions), positions))
        table = pa.concat_tables(both, promote_options="default").take(order)
    return [_stripped(cells.fill_null("").combine_chunks()) for cells in table.columns], widths


def _split(content: bytes, delimiter: str, width: int) -> tuple[pa.Table, list[Any]]:
    def set_aside(row: Any) -> str:
        odd.append(row)
        return "skip" if len(odd) <= MAX_ODD_ROWS else "error"

    names, odd = list(map(str, range(width))), list[Any]()
    read = pa.csv.ReadOptions(column_names=names, use_threads=False, block_size=2**21)
    parse = pa.csv.ParseOptions(delimiter=delimiter, invalid_row_handler=set_aside)
    parse.newlines_in_values, parse.ignore_empty_lines = True, False
    text = pa.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False)
    try:
        return pa.csv.read_csv(pa.BufferReader(content), read, parse, text), odd
    except pa.ArrowInvalid:
        _check_quotes(content, delimiter)
        raise ValueError(f"over {MAX_ODD_ROWS:,} rows differ in their number of cells") from None


def _stripped(cells: Cells) -> Cells:
    # White space and all that is not ASCII lie below "!". Most columns have none.
    lowest = as_bytes(cells)[0].min(initial=ord("!"))
    return pc.utf8_trim_whitespace(cells) if lowest < ord("!") else cells


def _check_quotes(content: bytes, delimiter: str) -> None:
    """A cell that spans lines is either meant, or a stray quote that has swallowed rows."""
    lines, row = io.TextIOWrapper(io.BytesIO(content), encoding="utf-8"), 1
    try:
        for _ in csv.reader(lines, delimiter=delimiter, strict=True):
            row += 1
    except csv.Error:
        problem = "has a quote that is not closed properly, or a cell that is too long"
        raise ValueError(f"row {row} {problem}") from None
