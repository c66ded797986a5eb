"""Who is who in a user's file: by its identifiers, by its copied rows, or by asking."""

import numpy as np
import pandas as pd

from helpers._core.checks import Integers
from helpers.perturbation.copies import count_people, join_people
from helpers.perturbation.marginals import LEAST_PEOPLE
from helpers.privacy.bunches import comes_in_bunches
from helpers.privacy.keys import fixed_by, may_name_people, steadies
from helpers.tables.advice import option
from helpers.tables.reading import Inspection


class LooseReadings(ValueError):
    """The rows may be fewer people's than ``people`` says. Work that shows nothing may go on."""

    people: Integers


def identify_people(found: Inspection, *, one_row_each: bool = False) -> Integers:
    """Say whose each row is. Rows that share an identifier, or are too alike for chance, are one's.

    Parameters
    ----------
    found : Inspection
        The file, from ``inspect_table``.
    one_row_each : bool, default False
        Take your word that rows which are nearly equal are still different people.

    Returns
    -------
    ndarray of shape (n,)
        A number from 0 for each person. Where an identifier repeats, its blanks are one person.

    Raises
    ------
    ValueError
        If a column may name people, or if the rows come in bunches too loose to tell whose they
        are. The message names each such column, and the options that settle it.

    References
    ----------
    Our own.

    Examples
    --------
    >>> from helpers import inspect_table
    >>> file = getfixture("tmp_path") / "visits.csv"
    >>> _ = file.write_text("patient_id,pulse\\n7,61\\n7,64\\n9,80\\n")
    >>> identify_people(inspect_table(file)).tolist()
    [0, 0, 1]
    """
    table = found.labelled
    # Among identifiers that never repeat, such as an optional e-mail address, a blank is no sign.
    named = [
        count_people(table, ids) for _, ids in found.people.items() if not ids.dropna().is_unique
    ]
    people = join_people(np.arange(len(table)), *named)
    # Rows that are known to be one person's are no evidence of another identifier.
    fresh = ~(table.duplicated().to_numpy() | pd.Series(people).duplicated().to_numpy())
    codes = table.apply(lambda column: pd.factorize(column, sort=True)[0])
    keys = {**codes, **found.candidates}
    evidence = table[fresh], codes[fresh]
    fixed = {name: fixed_by(key[fresh], *evidence) for name, key in keys.items()}
    unnamed = people.max() + 1 == len(table)
    if names := [
        name
        for name, key in found.candidates.items()
        if may_name_people(found, name, fixed)
        or (unnamed and steadies(found, key[fresh], evidence[1]))
    ]:
        raise ValueError(
            f"these columns may name people or households, as they count up, repeat many digits or "
            f"keep others steady: {', '.join(names)}. Say which does, as in "
            f"{option('ids', names[0])}; if none does, say {option('not_ids', *names)}"
        )
    if one_row_each:
        return people
    # Rows that agree on three telling columns are one person's, though none of those names people.
    traits = [
        np.where(key < 0, len(key) + np.arange(len(key)), key)
        for name, key in codes.items()
        if key.max() >= LEAST_PEOPLE and (table[fixed[name]].nunique() >= LEAST_PEOPLE).sum() > 1
    ]
    alike = count_people(table.iloc[np.unique(people, return_index=True)[1]])[people]
    unnamed &= not found.people.notna().all().any()
    people = join_people(alike, *sorted(traits, key=lambda key: len(set(key)))[-1:])
    if unnamed and comes_in_bunches(table, people):
        question = LooseReadings(
            "the rows come in small bunches, as repeated readings of one person do. Give a column "
            f"that says whose each row is, as in {option('ids', 'person')}; if every row is "
            f"another person, say {option('one_row_each', True)}"
        )
        question.people = people
        raise question
    return people
