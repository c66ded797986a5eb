"""K-Means for thousands of starts on a few hundred points, where scikit-learn's overhead rules.

The kernels take the points both by row and as a tile by column, and work in the caller's arrays.
"""

import numpy as np

from helpers._core.checks import Floats, Integers
from helpers._core.distances import kernel, squared_distances

MAX_ITERATIONS = 100


def best_centers(
    points: Floats, weights: Floats, k: int, starts: int, stream: np.random.RandomState
) -> Floats:
    """The centers of least weighted SSE among the starts. The points must be distinct."""
    if k >= len(points):
        return points
    table = np.array(points, order="C"), np.array(points.T, order="C"), weights
    scratch, labels = np.empty((2, len(points))), np.empty(len(points), dtype=np.intp)
    p, errors = points.shape[1], []
    centers, sums = np.empty((starts, k, p)), np.empty((k, p + 1))
    # As in scikit-learn's k-means++, each center is the best of a few draws.
    for start, draws in enumerate(stream.random_sample((starts, k, 2 + int(np.log(k))))):
        _seed(*table, centers[start], scratch, draws)
        errors.append(_lloyd(*table, centers[start], scratch, labels, sums))
    return centers[np.argmin(errors)]


@kernel
def _seed(
    points: Floats, tile: Floats, weights: Floats, centers: Floats, scratch: Floats, draws: Floats
) -> None:
    """Draw each center with a chance that grows with its squared distance from the others."""
    (n, p), nearest, distances = points.shape, scratch[0], scratch[1]
    total = 0.0
    for i in range(n):
        nearest[i] = 1.0
        total += weights[i]
    for j in range(len(centers)):
        chosen, least = 0, np.inf
        for trial in range(draws.shape[1] if j else 1):
            row, left, error = 0, draws[j, trial] * total - weights[0] * nearest[0], 0.0
            while left >= 0 and row < n - 1:
                row += 1
                left -= weights[row] * nearest[row]
            squared_distances(points[row], tile, distances)
            for i in range(n):
                error += weights[i] * (
                    nearest[i] if j and nearest[i] < distances[i] else distances[i]
                )
            if error < least:
                chosen, least = row, error
        squared_distances(points[chosen], tile, distances)
        for i in range(n):
            nearest[i] = nearest[i] if j and nearest[i] < distances[i] else distances[i]
        for c in range(p):
            centers[j, c] = points[chosen, c]
        total = least


@kernel
def _lloyd(
    points: Floats,
    tile: Floats,
    weights: Floats,
    centers: Floats,
    scratch: Floats,
    labels: Integers,
    sums: Floats,
) -> float:
    """Move the centers until the SSE stops falling, and return it."""
    (n, p), nearest, distances = points.shape, scratch[0], scratch[1]
    previous = np.inf
    for _ in range(MAX_ITERATIONS):
        for j in range(len(centers)):
            squared_distances(centers[j], tile, distances)
            for i in range(n):
                # A choice between two values compiles to vectors, and a branch does not.
                label, least, distance = labels[i], nearest[i], distances[i]
                nearer = (j == 0) | (distance < least)
                labels[i], nearest[i] = j if nearer else label, distance if nearer else least
        error = 0.0
        for i in range(n):
            error += weights[i] * nearest[i]
        if error >= previous * (1 - 1e-9):
            break
        previous = error
        sums.fill(0.0)
        for i in range(n):
            j, weight = labels[i], weights[i]
            sums[j, p] += weight
            for c in range(p):
                sums[j, c] += weight * points[i, c]
        for j in range(len(centers)):
            for c in range(p if sums[j, p] else 0):
                centers[j, c] = sums[j, c] / sums[j, p]
    return previous
