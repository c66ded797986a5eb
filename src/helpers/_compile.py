"""``python -m helpers._compile``: use every Numba kernel once, so that no lesson waits for one."""

import numpy as np

import helpers


def main() -> None:
    """Run the methods that have kernels on a small table."""
    X = np.random.default_rng(0).random((60, 10))
    helpers.score_partition(X, helpers.PAM(3).fit_predict(X))
    helpers.FuzzyCMeans(2, tol=0, max_iter=2).fit(X)
    helpers.microaggregate(X)
    helpers.divisive_coefficient(X)
    helpers.audit(X, helpers.extended_nmf(X))


if __name__ == "__main__":
    main()
