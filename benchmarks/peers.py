"""Ours against the tools in use today: warm, at equal results.

Each side has its own process. Its peak memory never falls, so shapes go smallest first.
"""

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from tqdm import tqdm

from benchmarks.measuring import report, run_command

CONDA = Path(".conda/bin/python")

NMF_SHAPES = [
    (440, 8),
    (740, 20),
    (1_500, 14),
    (500, 200),
    (10_000, 8),
    (10_000, 20),
    (5_000, 200),
    (200_000, 20),
]
# Ours, the peer, and the rows and columns of each table.
CONTESTS = [
    ("our_nmf", "sklearn_nmf", NMF_SHAPES),
    ("our_indexes", "sklearn_silhouette", [(20_000, p) for p in (4, 12, 20, 32, 200)]),
    ("our_indexes", "genieclust_silhouette", [(20_000, 20)]),
    ("our_fcm", "skfuzzy_fcm", [(200_000, 20)]),
    ("our_pam", "kmedoids_pam", [(8_000, 20)]),
    ("our_pam", "extra_pam", [(4_000, 20)]),
    ("our_clara", "extra_clara", [(500_000, 20)]),
    ("our_study", "library_study", [(10_000, 20)]),
]


def measure(name, shapes, python):
    """Return a contestant's seconds, peak MB (imports and table included) and result, by shape."""
    with TemporaryDirectory() as folder:
        file = Path(folder, "result.json")
        run_command(python, "-m", "benchmarks.contestants", name, json.dumps(shapes), file)
        return json.loads(file.read_text())


def contest(ours, peer, shapes):
    """Yield a row for each shape, after checking that the two sides agree on it."""
    python = CONDA if peer.startswith("extra") else sys.executable
    sides = zip(shapes, measure(ours, shapes, python), measure(peer, shapes, python), strict=True)
    for (rows, columns), (our_s, our_mb, our_result), (peer_s, peer_mb, peer_result) in sides:
        difference = abs(np.subtract(our_result, peer_result)).max() / np.abs(peer_result).max()
        if ours == "our_clara":
            assert our_result <= peer_result, f"CLARA costs {our_result}, the peer {peer_result}"
        else:
            tolerance = 1e-10 if ours == "our_nmf" else 1e-6
            np.testing.assert_allclose(our_result, peer_result, rtol=tolerance, err_msg=peer)
        yield {
            "rows": rows,
            "columns": columns,
            "ours": ours,
            "peer": peer,
            "our s": our_s,
            "peer s": peer_s,
            "times faster": peer_s / our_s,
            "our MB": our_mb,
            "peer MB": peer_mb,
            "difference": difference,
        }


def main():
    contests = [row for row in CONTESTS if CONDA.exists() or not row[1].startswith("extra")]
    if not CONDA.exists():
        print("scikit-learn-extra is left out: make test-conda builds its environment.")
    report("peers", [row for each in tqdm(contests, "peers") for row in contest(*each)])
