"""How many items and annotators a study needs, and what they cost."""

from bisect import bisect_left
from dataclasses import dataclass, replace
from math import ceil, isfinite, sqrt

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.stats import chi2, norm, t

from storyjury.db.errors import UserError
from storyjury.studies.analysis.frames import PAIR, counted, duels, floats, unnamed

_MOST_ITEMS = 1_000_000
_FEWEST_ITEMS = 10


@dataclass(frozen=True)
class Assumptions:
    preference: float = 0.6  # (wins + ties / 2) / votes of the better system.
    ties: float = 0.1
    item_correlation: float = 0.15  # Between two votes on one item.
    annotator_correlation: float = 0.05  # Between two votes by one annotator.
    votes_per_item: int = 5
    items_per_annotator: int = 30
    pairs: int = 1
    aspects: int = 1
    alpha: float = 0.05
    seconds: float = 45  # Per item, for all its aspects.
    checks: float = 1 / 6  # Paid attention checks per real item.
    hourly_pay: float = 15
    fee: float = 1 / 3  # The panel's charge, as a share of pay.

    def __post_init__(self) -> None:
        correlations = (self.item_correlation, self.annotator_correlation)
        counts = (self.votes_per_item, self.items_per_annotator, self.pairs, self.aspects)
        money = (self.seconds, self.checks, self.hourly_pay, self.fee)
        rules = {
            "The preference must be between 0 and 1, and not 0.5: try 0.6.": (
                0 < self.preference < 1 and self.preference != 0.5
            ),
            "Ties must be a share from 0 up to twice the weaker system's preference.": (
                0 <= self.ties < 2 * min(self.preference, 1 - self.preference)
            ),
            "The two correlations must be 0 or more, and add up to 1 at most.": (
                all(value >= 0 for value in correlations) and sum(correlations) <= 1
            ),
            "Votes per item, items per annotator, pairs and aspects must be 1 or more.": (
                min(counts) >= 1
            ),
            "Alpha must be between 0 and 1.": 0 < self.alpha < 1,
            "Seconds, checks, pay and fee cannot be negative.": all(
                isfinite(value) and value >= 0 for value in money
            ),
        }
        for message, holds in rules.items():
            if not holds:
                raise UserError(message)


@dataclass(frozen=True)
class Plan:
    items: int
    annotators: int
    judgements: int
    power: float
    hours: float
    cost: float
    assumptions: Assumptions


def plan(assumptions: Assumptions, *, power: float = 0.8, items: int | None = None) -> Plan:
    """The smallest study with this power or, given `items`, the power of that study."""
    if not 0 < power < 1:
        raise UserError("Power must be between 0 and 1: try 0.8.")
    if items is None:
        items = _fewest_items(assumptions, power)
    elif items < 2:
        raise UserError("A study needs at least 2 items.")
    judgements = items * assumptions.votes_per_item * assumptions.pairs
    hours = judgements * (1 + assumptions.checks) * assumptions.seconds / 3600
    return Plan(
        items=items,
        annotators=_annotators(assumptions, items) * assumptions.pairs,
        judgements=judgements,
        power=_power(assumptions, items),
        hours=hours,
        cost=hours * assumptions.hourly_pay * (1 + assumptions.fee),
        assumptions=assumptions,
    )


def _annotators(assumed: Assumptions, items: int) -> int:
    needed = ceil(items * assumed.votes_per_item / assumed.items_per_annotator)
    return max(needed, assumed.votes_per_item, 2)


def _power(assumed: Assumptions, items: int) -> float:
    """The power of the test that `analyse` makes, its estimate of the variance included."""
    annotators, votes = _annotators(assumed, items), items * assumed.votes_per_item
    on_item, by_person = assumed.item_correlation, assumed.annotator_correlation
    spread = assumed.preference * (1 - assumed.preference)
    single = (spread - assumed.ties / 4) / votes
    item_part = single * on_item * (assumed.votes_per_item - 1)
    annotator_part = single * by_person * (votes / annotators - 1)
    error = sqrt(single + item_part + annotator_part)

    # Average over the two one-way variance estimates, each a scaled chi-square.
    grid = (np.arange(60) + 0.5) / 60
    by_item = (single + item_part) * chi2.ppf(grid, items - 1)[:, None] / (items - 1)
    by_annotator = (single + annotator_part) * chi2.ppf(grid, annotators - 1) / (annotators - 1)
    estimated = np.maximum(by_item, single) + np.maximum(by_annotator, single) - single
    # Holm's first step, which is its strictest.
    level = assumed.alpha / (assumed.pairs * assumed.aspects)
    critical = t.isf(level / 2, min(items, annotators) - 1)
    # Wilson's test takes the variance at one half, not at the observed preference.
    needed = critical * np.sqrt(estimated / (4 * spread))
    return float(norm.cdf((abs(assumed.preference - 0.5) - needed) / error).mean())


def _fewest_items(assumed: Assumptions, power: float) -> int:
    if _power(assumed, _MOST_ITEMS) < power:
        raise UserError(
            f"Not even {_MOST_ITEMS:,} items reach that power. Plan for a clearer preference."
        )
    sizes = range(_FEWEST_ITEMS, _MOST_ITEMS + 1)
    return sizes[bisect_left(sizes, power, key=lambda items: _power(assumed, items))]


def from_pilot(votes: pd.DataFrame, assumptions: Assumptions) -> Assumptions:
    """Replace the assumed ties, correlations and time by those of a pilot study's votes."""
    rows = counted(duels(votes)) if len(votes) and "rating" not in votes else pd.DataFrame()
    if rows.empty:
        raise UserError("The pilot has no votes. Plan from stated assumptions instead.")
    if lacking := unnamed(rows):
        raise UserError(
            f"The pilot names no {' or '.join(lacking)}, so it cannot show how votes depend on "
            f"each other. If it has such a column, name it with --column {lacking[0]}=NAME."
        )
    rows = rows.assign(test=rows.groupby(["aspect", *PAIR]).ngroup())
    rows["residual"] = rows["score"] - rows.groupby("test")["score"].transform("mean")
    rows["size"] = rows.groupby("test")["score"].transform("size")

    def sums(*keys: str) -> NDArray[np.float64]:
        """Over pairs of votes within groups: their products, number, and share of a test's."""
        groups = rows.groupby(["test", *keys])
        count = floats(groups.size()) ** 2
        products = floats(groups["residual"].sum()) ** 2
        return np.array([products.sum(), count.sum(), (count / groups["size"].first()).sum()])

    cell = sums("item", "annotator")
    shared = [sums("item") - cell, sums("annotator") - cell]
    variance = float((rows["residual"] ** 2).mean())
    if variance == 0 or not all(pairs for _, pairs, _ in shared):
        raise UserError(
            "The pilot is too small to show how votes depend on each other. It needs votes that "
            "differ, items judged by several people, and people who judged several items."
        )
    # Residuals about a pair's own mean have lost that mean's variance, so it is added back.
    covariances = observed = np.array([products / pairs for products, pairs, _ in shared])
    reach = np.array([part for _, _, part in shared])
    lost = 0.0
    for _ in range(50):
        lost = ((variance + lost) * rows["test"].nunique() + reach @ covariances) / len(rows)
        covariances = np.maximum(observed + lost, 0)
    on_item, by_person = (covariances / max(variance + lost, covariances.sum() * 1.001)).tolist()
    seconds = rows["seconds"].dropna() if "seconds" in rows else ()
    most_ties = 1.99 * min(assumptions.preference, 1 - assumptions.preference)
    return replace(
        assumptions,
        ties=min(float((rows["score"] == 0.5).mean()), most_ties),
        item_correlation=on_item,
        annotator_correlation=by_person,
        seconds=float(np.median(seconds)) if len(seconds) else assumptions.seconds,
    )
