"""From a user's file to the report's page and labels. The sentences are in page.html.j2."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import matplotlib
from jinja2 import Environment, PackageLoader, StrictUndefined
from tqdm import tqdm

from helpers._core.checks import Integers, check_count
from helpers._core.files import atomic, refuse_overwrite, write_csv
from helpers.indexes.definitions import INDEXES
from helpers.perturbation.marginals import LEAST_PEOPLE
from helpers.plots.style import STYLE, picture
from helpers.privacy.assigning import label_table
from helpers.privacy.members import MAX_ADVANTAGE
from helpers.privacy.people import LooseReadings, identify_people
from helpers.privacy.sharing import prepare_release
from helpers.report.figures import plot_elbow, plot_view
from helpers.report.profiles import profile_groups
from helpers.selection.elbow import find_elbow, sse_curve
from helpers.selection.groups import MOST_GROUPS, SAMPLE_ROWS, find_groups
from helpers.selection.methods import compare_methods
from helpers.tables.reading import Inspection, inspect_table

MOST_ROWS = 1_000_000
MOST_COLUMNS = 200
# A table with more cells than this takes long enough to need a progress bar.
QUICK_CELLS = 50_000


def write_report(
    path: str | Path,
    out: str | Path,
    *,
    k: int | None = None,
    scaling: str = "auto",
    seed: int = 0,
    one_row_each: bool = False,
    reading: Mapping[str, Any] | None = None,
) -> tuple[Path, Path]:
    """Write a page on a table's clusters and on sharing it, and each row's cluster.

    Parameters
    ----------
    path : str or Path
        The table: 10 to 1,000,000 rows, and 2 to 200 numeric columns.
    out : str or Path
        The folder for the two files. Both are written, or neither.
    k, scaling
        As for :func:`helpers.selection.find_groups`.
    seed : int, default=0
        Fixes the samples, the starts and the trial releases.
    one_row_each : bool, default=False
        As for :func:`helpers.privacy.identify_people`.
    reading : mapping, optional
        Options for :func:`helpers.inspect_table`.

    Returns
    -------
    tuple of Path
        report.html and labels.csv. The second holds the table's identifiers, and is private.

    Examples
    --------
    >>> write_report("customers.csv", "report")  # doctest: +SKIP
    (PosixPath('report/report.html'), PosixPath('report/labels.csv'))

    References
    ----------
    Our own.
    """
    path, out = Path(path).expanduser(), Path(out).expanduser()
    page, labels = out / "report.html", out / "labels.csv"
    refuse_overwrite([page, labels], [path])
    if out.exists() and not out.is_dir():
        raise ValueError(f"{out} is a file; give the name of a folder")
    check_count("seed", seed, least=0)
    found = inspect_table(path, **(reading or {}))
    n, p = found.table.shape
    if n > MOST_ROWS or not 2 <= p <= MOST_COLUMNS:
        limits = f"2 to {MOST_COLUMNS} numeric columns and at most {MOST_ROWS:,} rows"
        raise ValueError(f"a report needs {limits}; got {p:,} and {n:,}")
    try:
        people, question = identify_people(found, one_row_each=one_row_each), ""
    except LooseReadings as doubt:
        # Many small clusters look the same. They are labelled, but the page shows none of them.
        people, question = doubt.people, str(doubt)
    facts = _analyse(found, people, question, k, scaling, seed)
    with matplotlib.rc_context(STYLE):
        html = _render(file=path.name, found=found, scaling=scaling, **facts)
    with atomic(page) as page_draft, atomic(labels) as labels_draft:
        page_draft.write_text(html, encoding="utf-8", errors="replace")
        write_csv(label_table(found, facts["groups"].labels), labels_draft)
    return page, labels


def _analyse(
    found: Inspection, people: Integers, question: str, k: int | None, scaling: str, seed: int
) -> dict[str, Any]:
    """Everything that the page tells, by the names that its template uses."""
    with tqdm(desc="Report", total=3, disable=found.table.size < QUICK_CELLS, leave=False) as bar:
        groups = find_groups(found.table, k, scaling=scaling, ids=people, random_state=seed)
        sample = groups.points.sample(min(len(people), SAMPLE_ROWS), random_state=seed)
        curve = sse_curve(sample.to_numpy(), range(1, 11), 3, seed)
        facts = {
            "groups": groups,
            "people": len(set(people)),
            "profiles": profile_groups(groups, 0 * people if question else people),
            "question": question,
            "curve": curve,
            "elbow": find_elbow(curve.index, curve["inertia"]),
        }
        if groups.k > 1:
            facts["methods"] = compare_methods(groups.points, groups.labels, seed)
        for name, method in {"synthetic": "synthetic", "papers": "extended-nmf"}.items():
            bar.update()
            facts[name] = _refused(question) if question else _trial(found, method, people, seed)
    return facts


def _trial(found: Inspection, method: str, people: Integers, seed: int) -> Any:
    try:
        return prepare_release(found, method, people=people, random_state=seed)
    except ValueError as error:
        return _refused(str(error))


def _refused(reason: str) -> dict[str, Any]:
    return {"audit": {}, "refusals": [reason]}


def _render(**facts: Any) -> str:
    loader = PackageLoader("helpers", "report")
    templates = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
    templates.globals |= {"picture": picture, "plot_view": plot_view, "plot_elbow": plot_elbow}
    templates.globals |= {"LEAST_PEOPLE": LEAST_PEOPLE, "MAX_ADVANTAGE": MAX_ADVANTAGE}
    templates.globals |= {"SAMPLE_ROWS": SAMPLE_ROWS, "MOST_GROUPS": MOST_GROUPS}
    return templates.get_template("page.html.j2").render(facts, INDEXES=INDEXES)
