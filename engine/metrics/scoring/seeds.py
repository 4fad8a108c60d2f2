"""A score, or a difference of scores, over runs that differ only in their seed."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import hypot

import numpy as np
from scipy.special import stdtrit

from storyjury.engine.metrics.scoring.resampling import resampled_scores
from storyjury.engine.metrics.scoring.results import RESAMPLES, Result

_UPPER = 0.975


@dataclass(frozen=True, slots=True)
class OverSeeds:
    values: list[float]  # One for each seed.
    mean: float
    deviation: float | None  # Between seeds.
    low: float | None  # Of the mean's 95% interval.
    high: float | None

    def text(self, form: str = ".1f") -> str:
        bounds = "-" if self.low is None else f"{self.low:{form}} to {self.high:{form}}"
        return f"{self.mean:{form}} ({bounds})"


def over_seeds(
    metric: str,
    runs: Sequence[Result],
    baselines: Sequence[Result] = (),
    resamples: int = RESAMPLES,
) -> OverSeeds:
    """Of `runs`, each less the baseline of its own seed where there are `baselines`.

    Seeds and albums are two samples, and Banerjee's interval joins a Student's margin for each.
    The albums' deviation is from a bootstrap; one of three seeds would be far too narrow.
    """
    results, count = [*runs, *baselines], len(runs)
    if any(result.items != runs[0].items for result in results):
        raise ValueError("Runs can be compared only on the same items.")
    weights = np.hstack([np.eye(count), -np.eye(count)[:, : len(baselines)]])
    values = weights @ [result.scores[metric] for result in results]
    mean, deviation = float(values.mean()), float(values.std(ddof=1)) if count > 1 else None
    margins = [] if deviation is None else [_margin(values.std(), count)]
    if metric in runs[0].statistics:  # A measure of all the stories together has none.
        statistics = [result.statistics[metric] for result in results]
        if (drawn := resampled_scores(statistics, runs[0].albums, resamples)) is None:
            return OverSeeds(values.tolist(), mean, deviation, None, None)
        albums = len(set(runs[0].albums))
        margins.append(_margin(np.nanstd((weights @ drawn).mean(0)) * albums**0.5, albums))
    low, high = (mean - hypot(*margins), mean + hypot(*margins)) if margins else (None, None)
    return OverSeeds(values.tolist(), mean, deviation, low, high)


def _margin(spread: float, count: int) -> float:
    """Of a mean, from its sample's uncorrected standard deviation."""
    return float(stdtrit(count - 1, _UPPER) * spread / (count - 1) ** 0.5)
