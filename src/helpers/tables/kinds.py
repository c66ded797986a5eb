"""Telling identifiers and dates from measurements, by a column's name and by its cells."""

import re
import unicodedata
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from helpers._core.checks import Integers
from helpers.tables.columns import MAX_CATEGORIES, Column
from helpers.tables.numbers import as_bytes

PERSON = (
    "person|patient|pat|customer|cust|client|user|employee|emp|worker|student|pupil|member|subject"
    "|subj|usubj|participant|respondent|individual|applicant|donor|player|driver|passenger"
    "|household|kunde|mitarbeiter|cliente|paciente"
)
THING = (
    "account|order|invoice|case|serial|ticket|policy|card|roll|transaction|visit|claim|contract"
    "|reference|sample|store|product|item|stock|security|insurance"
)
KEY = "id|no|nr|num|number|nummer|code|key|ref"

# These match a name as ``words`` spells it.
PERSON_ID = rf"\b({PERSON}|staff|record|kunden|patienten|personal) ?({KEY})$|^id( ({PERSON}))?$"
OTHER_ID = rf"\b(ids?|uu?id|guid|identifier)\b|\b({THING}) ?({KEY})$"
LONG_ID = rf"\b(zip|post ?code|postal|plz|(tele)?phone|mobile|fax|iban|address)( ?({KEY}))?( \d)?$"
OFFICIAL_ID = rf"\b(ssn|mrn|nhs|passport)( ({KEY}))?$"
NAME = rf"name$|^({PERSON})$"
COUNTER = r"no|nr|num|number|index|idx|row( ?names?| no| number)?|s[lr]? ?no|obs"
DATE = r"(?<!to )\b(date(time)?|time ?stamp|dob|birth ?da(y|te)|datum|fecha|joined)\b|ed (at|on)$"
# These match cells: P0012, a hash or a telephone number; and an e-mail address.
CODE = r"[A-Za-z#]+[-_ ]?\d{3,}[\w-]*|(?=.*\d)[\w-]{16,}|\+?\(?\d{2,}\)?([ .-]\d{2,}){2,}"
EMAIL = r"[^@\s]+@[^@\s]+\.\w+"


def words(name: str) -> str:
    """Spell a name as lower-case words without accents.

    >>> words("customerID"), words("Patient_No."), words("Order #"), words("ID2")
    ('customer id', 'patient no', 'order no', 'id 2')
    """
    name = re.sub(r"[\u0300-\u036f]| \(\d+\)$", "", unicodedata.normalize("NFKD", name))
    name = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|(?<=\D)(?=\d)", " ", name)
    return " ".join(re.findall(r"[^\W_]+", name.replace("#", " no ").casefold()))


def identifier_kind(column: Column, first: bool, has_header: bool) -> str | None:
    """Return "person", "row number", "other" for an identifier of who knows what, or None."""
    name, is_text = words(column.name), not column.is_numeric
    # Fractions under "ID (mm)" are measurements, and "has ID" is a question.
    has_fractions = not is_text and (column.values > np.floor(column.values)).any()
    if not column.filled or (has_fractions and name != "id") or name.startswith(("has ", "is ")):
        return None
    count, is_long = len(column.sample), len(column.sample) > 2 and _mostly(column, r".{4,}")
    # "Subject" may head people's numbers, or maths and art.
    numbered = re.fullmatch(PERSON, name) and count > 2 and _mostly(column, r"\D*\d+(\.0)?")
    is_code = is_text and count >= 10 and _mostly(column, CODE) and not column.is_text_date
    if (
        re.search(PERSON_ID, name)
        or (re.search(OFFICIAL_ID, name) and is_long)
        or (is_text and (re.search(rf"\b(full|{PERSON}) ?name$", name) or _mostly(column, EMAIL)))
        or (count >= 10 and (numbered or (is_code and name in ("code", "key"))))
    ):
        return "person"
    # The index that pandas and R write has no name.
    is_index = first and has_header and not column.named and column.present.mean() > 0.5
    if not is_text and _is_counter(column, name, first, is_index):
        return "row number"
    many = count > MAX_CATEGORIES or count == column.filled
    named = re.search(OTHER_ID, name) or (
        many and re.search(NAME if is_text else "^[pesc]id$", name)
    )
    long = re.search(LONG_ID, name) and is_long and (is_text or np.nanmedian(column.values) > 999)
    looks = (numbered or is_code or is_index or _is_digit_code(column)) and not is_date(column)
    return "other" if named or long or looks else None


def is_date(column: Column) -> bool:
    """Recognise dates and times: as text, as 20240131, or, if so named, as days or Unix time."""
    if not column.is_numeric:
        return column.is_text_date
    name, low, high = words(column.name), np.nanmin(column.values), np.nanmax(column.values)
    if low > 19e6 and high < 21e6 and (len(column.sample) > 2 or "date" in name):
        days = [text.removesuffix(".0") for text in column.sample]
        return not pd.to_datetime(days, format="%Y%m%d", errors="coerce").hasnans
    is_unix = any(5e8 * unit < low and high < 4e9 * unit for unit in (1, 1e3, 1e6, 1e9))
    if re.search(DATE, name):
        return bool(is_unix or (low > 1_000 and 15_000 < high < 75_000))
    return is_unix and "time" in name.split()


def person_codes(column: Column) -> Integers:
    """Number the people from 0, with -1 for a blank. 7, 007 and 7.0 are one, as are Al and AL."""
    spelt, data = pc.utf8_lower(column.cells), as_bytes(column.cells)[0]
    if ((data <= ord(" ")) | (data == ord("."))).any():
        spelt = pc.replace_substring_regex(spelt, r"\.0+$|\s", "")
    return replace(column, cells=pc.utf8_ltrim(spelt, "0")).codes


def _mostly(column: Column, pattern: str) -> bool:
    found = [re.fullmatch(pattern, text[:100]) is not None for text in column.sample]
    return sum(found) > 0.8 * len(found)


def _is_counter(column: Column, name: str, first: bool, is_index: bool) -> bool:
    n, named = len(column.cells), re.fullmatch(COUNTER, name) and column.name.isascii()
    if not (first or named) or column.filled < n - 1:
        return False
    values = column.values[~np.isnan(column.values)]
    if is_index or named:
        return pd.Index(values).is_unique and (is_index or bool(np.ptp(values) < 2 * n))
    counts = values[0] in (0, 1) and bool((np.diff(values) == 1).all())
    return counts and n >= (30 if column.named else 10)


def _is_digit_code(column: Column) -> bool:
    """Digits that count nothing: 00123, +442079460000, 15 or more, or serial numbers in runs."""
    if not _mostly(column, r"\+?\d{5,}") or len(set(map(len, column.sample))) > 1:
        return False
    steps = np.diff(column.values)
    steps = steps[steps != 0]
    in_runs = 19 <= len(steps) < column.filled / 2 and np.mean(steps == 1) > 0.5
    return bool(in_runs) or any(re.match(r"0|\+\d{10}|\d{15}", text) for text in column.sample)
