"""Intervals for judgements that share an item or an annotator.

Every statistic is first written as a sum of one influence term per judgement. Nothing here is
random, so nothing depends on what a system is called or which side it was on.
"""

from dataclasses import dataclass
from math import isnan, nan, sqrt

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import stdtr, stdtrit

Floats = NDArray[np.float64]
Codes = NDArray[np.intp]
NEGLIGIBLE = 1e-9


@dataclass(frozen=True)
class Estimate:
    """A value with its 95% interval and two-sided p. What cannot be estimated is NaN."""

    value: float = nan
    low: float = nan
    high: float = nan
    p: float = nan


@dataclass(frozen=True)
class Spread:
    """A standard error and its degrees of freedom."""

    error: float = nan
    freedom: float = nan

    @property
    def quantile(self) -> float:
        return float(stdtrit(self.freedom, 0.975))

    def p(self, distance: float) -> float:
        return float(2 * stdtr(self.freedom, -abs(distance) / self.error))

    def around(self, value: float) -> Estimate:
        if not self.error > NEGLIGIBLE * abs(value):
            return Estimate(value)
        reach = self.quantile * self.error
        return Estimate(value, value - reach, value + reach, self.p(value))


def codes(values: "pd.Series[str] | NDArray[np.generic]") -> Codes:
    """Number the distinct values in sorted order, so that the order of rows does not matter."""
    return np.asarray(pd.factorize(values, sort=True)[0], dtype=np.intp)


class Clusters:
    """Which item and which annotator each judgement belongs to."""

    def __init__(self, items: Codes, annotators: Codes) -> None:
        self.item, self.annotator = codes(items), codes(annotators)
        self.items = int(self.item.max(initial=-1)) + 1
        self.annotators = int(self.annotator.max(initial=-1)) + 1
        self.cell = codes(self.item * self.annotators + self.annotator)

    @classmethod
    def of(cls, judgements: pd.DataFrame) -> "Clusters":
        return cls(codes(judgements["item"]), codes(judgements["annotator"]))

    def among(self, kept: NDArray[np.bool_]) -> "Clusters":
        return Clusters(self.item[kept], self.annotator[kept])

    def spread(self, influence: Floats, leverage: Floats | None = None) -> Spread:
        """Two-way clustering, or by item alone where there is a single annotator.

        `leverage` is each judgement's relative part in the estimate, where these differ.
        """
        part = np.ones(len(influence)) if leverage is None else leverage
        part = part / part.sum()
        by_item, freedom = _one_way(self.item, influence, part)
        if self.annotators == 1 or isnan(by_item):
            return Spread(sqrt(by_item), freedom)
        by_annotator, annotator_freedom = _one_way(self.annotator, influence, part)
        if isnan(by_annotator):
            return Spread()
        by_cell = _one_way(self.cell, influence, part)[0]
        # The sum can come out too small, even negative, so no simpler estimate may exceed it.
        variance = max(by_item + by_annotator - by_cell, by_item, by_annotator, by_cell)
        return Spread(sqrt(variance), min(freedom, annotator_freedom))


def _one_way(cluster: Codes, influence: Floats, part: Floats) -> tuple[float, float]:
    """The bias-reduced (CR2) variance and its Bell-McCaffrey degrees of freedom."""
    size = np.bincount(cluster, part)
    if size.max() > 1 - NEGLIGIBLE:
        return nan, nan
    variance = np.sum(np.bincount(cluster, influence) ** 2 / (1 - size))
    overlap = size**2 / (1 - size)
    return float(variance), float(1 / (size @ size + overlap.sum() ** 2 - overlap @ overlap))


def mean(values: Floats, clusters: Clusters) -> Estimate:
    value = float(values.mean())
    return clusters.spread((values - value) / len(values)).around(value)


def share(values: Floats, clusters: Clusters, weights: Floats | None = None) -> Estimate:
    """The mean of values in [0, 1], with a Wilson interval at the effective sample size.

    Its p, against one half, is below 0.05 exactly when the interval leaves out one half.
    """
    weights = np.ones(len(values)) if weights is None else weights
    value = float(values @ weights / weights.sum())
    spread = clusters.spread((values - value) * weights / weights.sum(), weights**2)
    if isnan(spread.error):
        return Estimate(value)
    # Identical answers say nothing of their dependence, so each item then counts as one answer.
    size = value * (1 - value) / spread.error**2 if spread.error > NEGLIGIBLE else clusters.items
    pull = spread.quantile**2 / size
    centre = (value + pull / 2) / (1 + pull)
    reach = sqrt(pull * value * (1 - value) + pull**2 / 4) / (1 + pull)
    p = Spread(0.5 / sqrt(size), spread.freedom).p(value - 0.5)
    low, high = max(centre - reach, 0.0), min(centre + reach, 1.0)
    return Estimate(value, min(low, value), max(high, value), p)


def panel_share(values: Floats, clusters: Clusters, weights: Floats | None = None) -> Estimate:
    """A share that speaks for people at large, and so has no interval from one person's votes."""
    estimate = share(values, clusters, weights)
    return estimate if clusters.annotators > 1 else Estimate(estimate.value)


def holm(p: Floats) -> Floats:
    """Holm's correction over the tests that could be made."""
    order = np.argsort(p)[: np.count_nonzero(~np.isnan(p))]
    corrected = p.copy()
    corrected[order] = np.maximum.accumulate(p[order] * np.arange(len(order), 0, -1)).clip(max=1)
    return corrected
