"""The enmf command as a whole process, and what the first use of the kernels costs."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from sklearn.datasets import make_blobs
from tqdm import tqdm

from benchmarks.measuring import report, run_command

ENMF = Path(sys.executable).with_name("enmf")


def main():
    with TemporaryDirectory() as name:
        folder, results = Path(name), {}
        for state in ("first use, compiling", "later uses"):
            cache = {"NUMBA_CACHE_DIR": str(folder / "kernels")}
            results[f"every kernel, {state}"] = run_command(
                sys.executable, "-m", "helpers._compile", **cache
            )
        commands = {"--help": ["--help"], "study": ["study", "--out", folder]}
        for rows in (1_000, 50_000):
            file = folder / f"{rows}.csv"
            X, _ = make_blobs(rows, 10, centers=4, cluster_std=3, random_state=1)
            pd.DataFrame(X).add_prefix("x").to_csv(file, index=False)
            commands[f"study, 1 seed, {rows} rows"] = ["study", file, "--seeds", 1, "--out", folder]
            commands[f"report, {rows} rows"] = ["report", file, "--out", folder]
            commands[f"release, {rows} rows"] = ["release", file, "--out", folder / f"r{rows}.csv"]
        for title, words in tqdm(commands.items(), "commands"):
            results[f"enmf {title}"] = run_command(ENMF, *words)
    report("commands", [{"command": c, "seconds": s, "MB": mb} for c, (s, mb) in results.items()])
