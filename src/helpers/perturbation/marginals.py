"""What a synthetic release tells of each column by itself: its shares, its shape and its ends.

A marginal has ``features``, the column as numbers to take means of; ``seen``, the same as the
recipient would cluster them; and ``decode``, which turns made-up features into valid values with
the original's noisy distribution.
"""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from helpers._core.checks import Floats, Integers
from helpers.scaling import column_summary

# A code, a label or a gap shows only if this many people hold it.
LEAST_PEOPLE = 10
MOST_CODES = 20
# A column's shape is told by at most this many means.
MOST_RUNS = 100
OTHER = "other"
# How many standard deviations of a tail, beyond the winsorised end, may shape the clusters.
FENCE = 3


class Weights(NamedTuple):
    """Whose each row is, and what it weighs. No person's ``plain`` weights add up to over 1."""

    people: Integers
    plain: Floats
    noisy: Floats


class Rules(NamedTuple):
    """The least number of people behind a mean, and behind a value that shows; and the noise."""

    group_size: int
    least_people: int
    stream: np.random.RandomState

    def shown(self, counts: Integers) -> np.ndarray:
        """A noisy threshold: a sharp one would tell when a value's tenth holder had withdrawn."""
        return counts >= self.least_people - 1 + self.stream.geometric(0.5, len(counts))


def holders(codes: Integers, people: Integers) -> Integers:
    """Count the people who hold each of the codes 0, 1, 2, ..."""
    return np.bincount(np.unique(codes * (people.max() + 1) + people) // (people.max() + 1))


def pool_rare(labels: pd.Series, people: Integers, least: int = LEAST_PEOPLE) -> pd.Series:
    """Call rare labels "other". If that is rare too, give those rows the commonest label."""
    labels = labels.astype(object)
    for last_resort in (False, True):
        codes, names = pd.factorize(labels, use_na_sentinel=False)
        counts = holders(codes, people)
        pool = names[counts.argmax()] if last_resort else OTHER
        labels = labels.mask(counts[codes] < least, pool)
    return labels


def winsorise(x: Floats, people: Integers, least: int) -> Floats:
    """Pull each end in to the fifth most extreme person, or further if a few stand apart.

    A column in which fewer than ``least`` people have a value comes back blank.
    """

    def ceiling(x: Floats) -> float:
        tops = np.sort(pd.Series(x).groupby(people).max().dropna().to_numpy())[::-1]
        if len(tops) < max(least, 2 * LEAST_PEOPLE):
            return tops[len(tops) // 4] if len(tops) >= least else np.nan
        # In an ordinary tail, the fifth is nearer to the tenth than the tenth is to the thirtieth.
        return min(tops[4], 2 * tops[9] - tops[:30][-1])

    return np.clip(x, -ceiling(-x), ceiling(x))


def decimals(x: Floats) -> int:
    """The places to which a column is rounded: -2 for hundreds. Past four digits, none count."""
    distinct = np.unique(x[~np.isnan(x)])
    first = -int(np.floor(np.log10(np.subtract(*np.quantile(distinct, [0.75, 0.25])) or 1)))
    last = max(first + 3, 0)
    for places in range(first, last):
        # One person's extra digit must not show in everyone's values.
        strays = ~np.isclose(distinct.round(places), distinct, 1e-14, 0)
        if strays.sum() <= min(3, len(distinct) / 20):
            return places
    return last


def is_round(distinct: Floats) -> np.ndarray:
    """Mark the values that strangers share as a matter of course: 0, 40, 172, 52,000 or 9,999."""
    size, spread = abs(distinct), np.subtract(*np.quantile(distinct, [0.75, 0.25])) or 1
    two_digits = 10 ** (np.floor(np.log10(np.where(size > 0, size, 1))) - 1)
    steps = size / np.minimum(two_digits, 10 ** np.ceil(np.log10(spread / 100)) / 2)
    return np.isclose(steps, steps.round(), 2e-7, 0) | np.isin(size + 1, 10.0 ** np.arange(10))


def discount_repeats(x: Floats, weights: Weights) -> Weights:
    """Count the holders of a many-digit or far-out value as few people, within this column.

    They may be one person, whose salary stands in each row, and no other column need show it.
    """
    by_person = pd.Series(x).groupby(weights.people)
    # A person whose value changes from row to row is no stray row of somebody else's.
    own = by_person.first().where(by_person.nunique() == 1).dropna()
    distinct, n = np.unique(x[~np.isnan(x)]), (by_person.count() > 0).sum()
    if len(distinct) <= MOST_CODES:
        return weights
    low, middle, high = np.quantile(distinct, [0.25, 0.5, 0.75])
    far = (abs(own - middle) > 10 * (high - low)) & (own.map(own.value_counts()) < n / 20)
    own = own[own.isin(distinct[~is_round(distinct)]) | (far & (own != 0))]
    # It takes a quarter of a small table, and less of a large one, to make ten people.
    turn = own.groupby(own).cumcount() // np.ceil(min(n / 40, n**0.5))
    merged = np.arange(weights.people.max() + 1)
    merged[own.index] = own.index.to_series().groupby([own, turn]).transform("first")
    _, merged, sizes = np.unique(merged, return_inverse=True, return_counts=True)
    people = merged[weights.people]
    return Weights(people, weights.plain / sizes[people], weights.noisy)


def apportion(shares: np.ndarray, total: int) -> Integers:
    """Split a number of rows in proportion to the shares."""
    return np.diff(np.rint(np.cumsum(shares) / shares.sum() * total).astype(int), prepend=0)


class Labels:
    """A column of categories, with a 0/1 feature for each."""

    def __init__(self, column: pd.Series, weights: Weights, rules: Rules) -> None:
        pooled = pool_rare(column, weights.people, rules.least_people)
        codes, labels = pd.factorize(pooled, use_na_sentinel=False)
        self.labels, counts = labels.to_numpy(), holders(codes, weights.people)
        self.features = self.seen = np.eye(len(labels))[codes]
        shown = rules.shown(counts) | (counts == counts.max())
        self.shares = np.bincount(codes, weights.noisy) * shown

    def decode(self, scores: Floats) -> tuple[Any, Floats]:
        """Give each label, rarest first, to the free rows that score highest for it."""
        codes, free = np.empty(len(scores), dtype=np.intp), np.arange(len(scores))
        counts = apportion(self.shares, len(scores))
        for code in counts.argsort():
            taken, free = np.split(free[np.argsort(-scores[free, code])], [counts[code]])
            codes[taken] = code
        return self.labels[codes], np.eye(len(self.labels))[codes]


class Numbers:
    """A column of numbers, with its winsorised values and its gaps as features.

    Round values that many hold are kept as they are. The rest are sorted and cut into runs of at
    least a group's people, of which only the noisy means and shares are kept.
    """

    def __init__(self, raw: Floats, weights: Weights, rules: Rules) -> None:
        own = discount_repeats(raw, weights)
        x = winsorise(raw, own.people, min(rules.group_size, 2 * rules.least_people))
        blank, self.mean, seen = np.isnan(x), 0.0, x
        if len(order := np.argsort(x)[: np.sum(~blank)]):
            self._summarise(raw[order], x[order], Weights(*[w[order] for w in own]), rules)  # type: ignore[arg-type]
            self.mean, margin = x[order].mean(), FENCE * column_summary(x[order, None])[3][0]
            seen = np.clip(raw, x - margin, x + margin)
        self.gaps = Labels(pd.Series(blank), weights, rules) if blank.any() else None
        flags = self.gaps.features if self.gaps else np.empty((len(x), 0))
        self.features = np.column_stack([np.where(blank, self.mean, x), flags])
        self.seen = np.column_stack([np.where(blank, self.mean, seen), 0 * flags])

    def _summarise(self, raw: Floats, x: Floats, weights: Weights, rules: Rules) -> None:
        distinct, which = np.unique(raw, return_inverse=True)
        counts, self.decimals = holders(which, weights.people), decimals(raw)
        enough = counts >= rules.least_people
        # Twenty consecutive ages, most of them rare, are measurements and not codes.
        ages = np.ptp(distinct) < 2 * len(distinct) and np.mean(enough[which]) < 0.5
        codes = self.decimals <= 0 and len(distinct) <= MOST_CODES and enough.any() and not ages
        self.common = distinct[rules.shown(counts) | (codes & (counts == counts.max()))]
        rare = ~np.isin(x, self.common)
        if len(self.common) and (codes or weights.plain[rare].sum() < LEAST_PEOPLE):
            rare[:] = False
        # A rare value that joins no run counts for the nearest common one.
        pieces = np.searchsorted((self.common[1:] + self.common[:-1]) / 2, x)
        self.values = self.common
        if rare.any():
            x, plain, noisy = x[rare], weights.plain[rare], weights.noisy[rare]
            ranks = np.cumsum(plain) - plain / 2
            count = np.clip(plain.sum() // rules.group_size, 1, MOST_RUNS)
            runs = (ranks / plain.sum() * count).astype(int)
            ends = ranks < LEAST_PEOPLE, ranks > plain.sum() - LEAST_PEOPLE
            low, high = (np.average(x[end], weights=noisy[end]) for end in ends)
            means = np.bincount(runs, noisy * x) / np.bincount(runs, noisy)
            self.knots = np.sort([low, *means, high])
            self.values, pieces[rare] = np.r_[self.common, means], len(self.common) + runs
        self.shares = np.bincount(pieces, weights.noisy, len(self.values))

    def decode(self, scores: Floats) -> tuple[Floats, Floats]:
        """Blank some rows, and give the others values in the order of their scores."""
        x, blank, flags = np.full(len(scores), np.nan), np.zeros(len(scores), bool), scores[:, 1:]
        if self.gaps:
            kinds, flags = self.gaps.decode(flags)
            blank = kinds.astype(bool)
        if not blank.all():
            x[~blank] = self._values(scores[~blank, 0])
        return x, np.column_stack([np.where(blank, self.mean, x), flags])

    def _values(self, scores: Floats) -> Floats:
        order, pieces = self.values.argsort(), np.empty(len(scores), dtype=np.intp)
        pieces[scores.argsort()] = np.repeat(order, apportion(self.shares[order], len(scores)))
        x, rare = self.values[pieces], pieces >= len(self.common)
        if rare.any():
            # Bend the scores only until their runs have the right means, so that valleys stay.
            used, runs = np.unique(pieces[rare] - len(self.common), return_inverse=True)
            own = scores[rare]
            knots = np.r_[own.min(), np.bincount(runs, own) / np.bincount(runs), own.max()]
            x[rare] = np.interp(own, knots, self.knots[np.r_[0, used + 1, -1]]).round(self.decimals)
        return x
