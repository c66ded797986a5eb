"""PAM's BUILD and SWAP on a distance matrix, pricing all swaps in one pass over it."""

import numpy as np

from helpers._core.checks import Floats, Integers
from helpers._core.distances import kernel
from helpers._core.parallel import in_threads, spans
from helpers.clustering._estimators import TIE, first_least


@kernel
def _add_prices(
    D: Floats, rows: Integers, own: Integers, first: Floats, second: Floats, prices: Floats
) -> None:
    """Add the share of these rows to the table that ``_prices`` returns.

    Row i is served by medoid ``own[i]`` at distance ``first[i]``; its next best is ``second[i]``.
    """
    joins = prices[-1]
    for i in rows:
        to_row, leaves, nearest, next_nearest = D[i], prices[own[i]], first[i], second[i]
        for c in range(len(to_row)):
            with_both = min(to_row[c], nearest)
            joins[c] += with_both
            leaves[c] += min(to_row[c], next_nearest) - with_both


def _prices(D: Floats, medoids: list[int]) -> Floats:
    """Price every swap, in a table with a column for each row c that might become a medoid.

    The last line is the cost with c added. Line j is the extra cost of then losing medoid j.
    """
    n, k = len(D), len(medoids)
    to_medoids = np.vstack([D[medoids], np.full(n, np.inf)])
    own = to_medoids.argmin(axis=0)
    first, second = np.partition(to_medoids, 1, axis=0)[:2].copy()

    def price(span: tuple[int, int]) -> Floats:
        prices = np.zeros((k + 1, n))
        _add_prices(D, np.arange(*span), own, first, second, prices)
        return prices

    return sum(in_threads(price, spans(0, n, 1024)), np.zeros((k + 1, n)))


def build(D: Floats, k: int) -> list[int]:
    """Choose k medoids one at a time, each the row that lowers the cost most."""
    medoids = [first_least(D.sum(axis=0))]
    while len(medoids) < k:
        costs = _prices(D, medoids)[-1]
        costs[medoids] = np.inf
        medoids.append(first_least(costs))
    return medoids


def draw(D: Floats, k: int, stream: np.random.RandomState) -> list[int]:
    """Draw k medoids at random, passing over rows that equal a medoid but for rounding."""
    order = stream.permutation(len(D))
    medoids, nearest = [int(order[0])], D[order[0]].copy()
    while len(medoids) < k:
        nearest[medoids] = -1
        medoids.append(int(order[np.argmax(nearest[order] >= TIE * nearest.max())]))
        nearest = np.minimum(nearest, D[medoids[-1]])
    return medoids


def swap(D: Floats, medoids: list[int], max_swaps: int) -> tuple[Integers, int]:
    """Make the best swap until none helps. Return the medoids in row order, and the swaps made."""
    swaps = 0
    while swaps < max_swaps:
        prices = _prices(D, medoids)
        costs = (prices[:-1] + prices[-1]).T
        joins, leaves = divmod(first_least(costs.ravel()), len(medoids))
        if costs[joins, leaves] >= D[medoids].min(axis=0).sum() * (1 - 10 * TIE):
            break
        medoids[leaves] = joins
        swaps += 1
    return np.sort(medoids), swaps
