"""Does the report find the real groups? Its labels against three common recipes.

The tables are generated, or bundled with scikit-learn. ``make bench CLUSTERS=folder`` adds your
own: CSV files whose column ``truth`` numbers the groups from 1, with 0 for rows of noise.
"""

import os
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from sklearn import datasets
from sklearn.cluster import HDBSCAN, KMeans
from sklearn.metrics import adjusted_rand_score, silhouette_score
from sklearn.mixture import GaussianMixture
from sklearn.preprocessing import scale

from benchmarks.measuring import report
from helpers import inspect_table
from helpers.privacy.people import LooseReadings, identify_people
from helpers.selection import find_groups

MOST_K = 22


def stack(parts):
    return np.vstack(parts), np.repeat(np.arange(len(parts)), [len(part) for part in parts]) + 1


def blobs(rng, k, p, apart, sizes=(30, 120), draw=None):
    """Groups of unit spread. Each center lies ``apart`` from its nearest predecessor."""
    centers = np.zeros((1, p))
    while len(centers) < k:
        step = rng.normal(size=p)
        new = centers[rng.integers(len(centers))] + apart * step / np.linalg.norm(step)
        if np.linalg.norm(centers - new, axis=1).min() > 0.999 * apart:
            centers = np.vstack([centers, new])
    draw = draw or (lambda n: rng.normal(size=(n, p)))
    return stack([center + draw(rng.integers(*sizes)) for center in centers])


def curves(rng, n, noise, *paths):
    """Groups along paths, each a function from [0, 1] to the complex plane."""
    points = [path(rng.random(n)) for path in paths]
    return stack([np.c_[z.real, z.imag] + rng.normal(0, noise, (n, 2)) for z in points])


def turn(t):
    return np.exp(2j * np.pi * t)


def changed(table, change):
    return change(table[0]), table[1]


def with_noise_rows(rng, table, n):
    X, truth = table
    noise = rng.uniform(X.min(axis=0), X.max(axis=0), (n, X.shape[1]))
    return np.vstack([X, noise]), np.r_[truth, np.zeros(n, dtype=int)]


def with_noise_columns(rng, table, p):
    return changed(table, lambda X: np.c_[X, rng.normal(size=(len(X), p))])


def tilted(rng, p):
    return lambda n: rng.normal(size=(n, p)) @ rng.normal(0, p**-0.5, (p, p))


def spiral_arms(arms, n):
    t = np.linspace(0, 1, n)
    return [(0.2 + t) * turn(1.1 * t + arm / arms) for arm in range(arms)]


def moons(rng, n, noise):
    return curves(rng, n, noise, lambda t: turn(t / 2), lambda t: 1 + 0.5j - turn(t / 2))


# The rules were developed on these families, which the tests use...
DEVELOPMENT = {
    "5 blobs": lambda r: blobs(r, 5, 3, 6),
    "35 blobs": lambda r: blobs(r, 35, 2, 5, (35, 50)),
    "15 overlapping blobs": lambda r: blobs(r, 15, 2, 3.5, (90, 110)),
    "3 overlapping blobs": lambda r: blobs(r, 3, 4, 3.3, (100, 200)),
    "6 blobs, 10 columns": lambda r: blobs(r, 6, 10, 6, (100, 200)),
    "4 blobs, 60 columns": lambda r: blobs(r, 4, 60, 8),
    "tilted": lambda r: blobs(r, 6, 2, 5, (60, 200), tilted(r, 2)),
    "heavy tails": lambda r: blobs(r, 4, 3, 8, (80, 200), lambda n: r.standard_t(3, (n, 3))),
    "amounts": lambda r: changed(blobs(r, 4, 3, 5.5), lambda X: np.exp(0.4 * X)),
    "idle columns": lambda r: with_noise_columns(r, blobs(r, 4, 2, 7), 6),
    "moons": lambda r: moons(r, 250, 0.09),
    "rings": lambda r: curves(r, 300, 0.08, turn, lambda t: 2 * turn(t), lambda t: 3 * turn(t)),
    "spirals": lambda r: curves(
        r, 500, 0.04, *(lambda t, s=s: s * (0.5 + 2 * t) * turn(1.5 * t) for s in (1, -1))
    ),
    "sparse spirals": lambda r: stack([np.c_[z.real, z.imag] for z in spiral_arms(3, 100)]),
    "waves in noise": lambda r: with_noise_rows(
        r,
        curves(r, 300, 0.1, *(lambda t, y=y: 6 * t + 1j * (y + np.sin(9 * t)) for y in (0, 3))),
        60,
    ),
    "squares": lambda r: stack([r.random((300, 2)) + corner for corner in (0, [1.2, 0], [0, 1.3])]),
}
# ... and these were set aside until the rules were fixed.
SET_ASIDE = {
    "50 blobs": lambda r: blobs(r, 50, 2, 5.5, (25, 35)),
    "12 blobs, 5 columns": lambda r: blobs(r, 12, 5, 5),
    "8 touching blobs": lambda r: blobs(r, 8, 2, 4, (50, 250)),
    "2 overlapping blobs": lambda r: blobs(r, 2, 6, 3, (200, 400)),
    "unequal spreads": lambda r: blobs(
        r, 5, 2, 8, (30, 300), lambda n: r.normal(0, r.uniform(0.3, 2), (n, 2))
    ),
    "tilted, 8 columns": lambda r: blobs(r, 4, 8, 5, (100, 250), tilted(r, 8)),
    "skewed groups": lambda r: blobs(r, 4, 3, 6, (80, 200), lambda n: r.gamma(2, 0.7, (n, 3))),
    "counts": lambda r: changed(blobs(r, 3, 5, 6), lambda X: r.poisson(20 * np.exp(0.3 * X))),
    "blobs in noise": lambda r: with_noise_rows(r, blobs(r, 7, 2, 7), 100),
    "moons, idle column": lambda r: with_noise_columns(r, moons(r, 400, 0.06), 1),
    "face": lambda r: curves(
        r,
        200,
        0.1,
        lambda t: 4 * turn(t),
        lambda t: 0 * t + 1.5 + 1j,
        lambda t: 0 * t - 1.5 + 1j,
        lambda t: 2.2 * turn(0.6 + 0.3 * t),
    ),
    "stripes": lambda r: curves(
        r, 200, 0.1, *(lambda t, y=y: (6 + 3j) * t + 1j * y for y in range(4))
    ),
    "parabolas": lambda r: curves(
        r,
        400,
        0.2,
        lambda t: 4 * t + 1j * (4 * t - 2) ** 2,
        lambda t: 4 * t + 2 + 1j * (5 - (4 * t - 2) ** 2),
    ),
    "cross": lambda r: stack([r.normal(size=(300, 2)) * sd for sd in ([5, 0.3], [0.3, 5])]),
    "digits": lambda r: (datasets.load_digits().data, datasets.load_digits().target + 1),
}


def derived(rng, formula, n=400):
    a, b = rng.uniform(1, 10, (2, n))
    return np.c_[a, b, formula(a, b)].round(2)


def correlated(rng, n, p):
    return 0.7 * rng.normal(size=(n, p)) + 0.7 * rng.normal(size=(n, 1))


NO_GROUPS_DEVELOPMENT = {
    "uniform": lambda r: r.random((r.integers(50, 1500), 2)),
    "uniform, 6 columns": lambda r: r.random((500, 6)),
    "gaussian": lambda r: r.normal(size=(300, 5)) @ r.normal(size=(5, 5)),
    "lognormal": lambda r: np.exp(correlated(r, 600, 4)),
    "exponential": lambda r: r.exponential(size=(500, 3)),
    "heavy tails": lambda r: r.standard_t(3, (400, 3)),
    "yes or no": lambda r: 1.0 * (r.random((300, 5)) < [0.5, 0.5, 0.3, 0.1, 0.03]),
    "ratings": lambda r: r.integers(1, 6, (300, 3)),
    "wide": lambda r: r.normal(size=(40, 80)),
    "product": lambda r: derived(r, np.multiply),
    "sum": lambda r: derived(r, np.add),
    "curve": lambda r: curves(r, 500, 0.05, lambda t: 2 * t + 1j * (2 * t - 1) ** 2)[0],
    "many zeros": lambda r: r.exponential(size=(500, 3)) * (r.random((500, 3)) < [0.4, 0.7, 1]),
}
NO_GROUPS_SET_ASIDE = {
    "small": lambda r: r.normal(size=(30, 3)),
    "large": lambda r: correlated(r, 3000, 10),
    "ratio": lambda r: derived(r, np.divide, 800),
    "rough product": lambda r: derived(r, lambda a, b: a * b * r.uniform(0.8, 1, len(a))),
    "counts": lambda r: r.poisson(np.exp(correlated(r, 600, 4))),
    "questionnaire": lambda r: (3 + correlated(r, 500, 8)).round().clip(1, 5),
    "pareto": lambda r: r.pareto(1.5, (700, 2)),
    "shares": lambda r: r.dirichlet([2, 2, 2, 2], 500),
    "mixed": lambda r: np.c_[r.integers(18, 80, 600), r.lognormal(10, 1, 600), r.random(600) < 0.5],
}


def from_folder(folder):
    if not (paths := sorted(Path(folder).expanduser().glob("*.csv*"))):
        raise SystemExit(f"error: {folder} holds no CSV file")
    for path in paths:
        table = pd.read_csv(path)
        yield (
            path.name.split(".")[0],
            (table.drop(columns="truth").to_numpy(), table["truth"].to_numpy()),
        )


def recipes(X):
    """The labels of three recipes, all in z-scores."""
    Z, ks = scale(X), range(1, min(MOST_K, len(X) - 1) + 1)
    mixtures = (GaussianMixture(k, random_state=0).fit(Z) for k in ks)
    cuts = (KMeans(k, n_init=3, random_state=0).fit_predict(Z) for k in ks[1:])
    return {
        "mixture by BIC": min(mixtures, key=lambda model: model.bic(Z)).predict(Z),
        "K-Means by silhouette": max(cuts, key=lambda labels: silhouette_score(Z, labels)),
        "HDBSCAN": HDBSCAN(copy=True).fit_predict(Z),
    }


def agreement(truth, labels):
    return adjusted_rand_score(truth[truth > 0], labels[truth > 0])


def as_reported(X):
    """The groups that ``enmf report`` finds in a file of these rows, where no column is an ID."""
    table = pd.DataFrame(X).add_prefix("x")
    with TemporaryDirectory() as folder:
        table.to_csv(Path(folder, "table.csv"), index=False)
        found = inspect_table(Path(folder, "table.csv"), not_ids=list(table))
    try:
        people = identify_people(found)
    except LooseReadings as doubt:
        people = doubt.people
    return find_groups(found.table, ids=people)


def compare(source, tables):
    for name, (X, truth) in tables:
        start = time.process_time()
        groups = as_reported(X)
        found = {"seconds": time.process_time() - start, "k": groups.k, "verdict": groups.structure}
        labelings = {"report": groups.labels, **recipes(X)}
        scores = {method: agreement(truth, labels) for method, labels in labelings.items()}
        yield {"source": source, "table": name, "true k": truth.max(), **found, **scores}


def generated(families, seed=0):
    for number, (name, family) in enumerate(families.items()):
        yield name, family(np.random.default_rng([seed, number]))


def main():
    rows = list(compare("set aside", generated(SET_ASIDE)))
    if folder := os.environ.get("ENMF_CLUSTERS"):
        rows += compare("folder", from_folder(folder))
    results = pd.DataFrame(rows)
    report("clusters", results)
    report("clusters_mean_ari", results.groupby("source")[results.columns[6:]].mean().reset_index())
    right = (results["report"] >= 0.8).groupby(results["verdict"])
    report("clusters_verdicts", right.agg(tables="size", ari_at_least_0_8="sum").reset_index())
    alarms = [
        {"table": name, "tries": 1, "false alarms": int(as_reported(X).k > 1)}
        for seed in range(4)
        for name, X in generated(NO_GROUPS_SET_ASIDE, seed)
    ]
    report("clusters_where_none", pd.DataFrame(alarms).groupby("table").sum().reset_index())
