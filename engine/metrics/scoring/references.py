"""Scores token lists against groups of references. Evaluation and RL rewards both use this."""

from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from itertools import chain

import numpy as np

from storyjury.db.errors import unknown_name
from storyjury.engine.metrics.matching.meteor import meteor
from storyjury.engine.metrics.matching.ngrams import Floats, Integers, Tokens
from storyjury.engine.metrics.matching.overlap import OVERLAP_METRICS, NgramIndex
from storyjury.engine.metrics.matching.pairs import Pairs
from storyjury.engine.metrics.matching.rouge import rouge_l
from storyjury.engine.metrics.matching.spice import spice
from storyjury.engine.metrics.matching.statistics import Statistics
from storyjury.engine.metrics.table import REFERENCE_METRICS


class ReferenceIndex:
    """Built once from each item's references; a call then costs only what its candidates do.

    Scores are on the 0-100 scale. CIDEr's frequencies come from all of these groups.
    """

    def __init__(self, groups: Sequence[Sequence[Tokens]], meteor_mode: str = "hter") -> None:
        self._references = list(chain.from_iterable(groups))
        self._sizes = np.fromiter(map(len, groups), np.int64, len(groups))
        self._stops = np.cumsum(self._sizes)
        self._meteor_mode = meteor_mode

    @cached_property
    def _ngrams(self) -> NgramIndex:
        return NgramIndex(self._references, self._sizes)

    def score(
        self, metric: str, candidates: Sequence[Tokens], items: Sequence[int] | Integers
    ) -> Floats:
        """Each candidate's score against the references of its item."""
        return self.statistics([metric], candidates, items)[metric].per_story()

    def corpus(
        self, metric: str, candidates: Sequence[Tokens], items: Sequence[int] | Integers
    ) -> float:
        return self.statistics([metric], candidates, items)[metric].corpus()

    def statistics(
        self,
        metrics: Collection[str],
        candidates: Sequence[Tokens],
        items: Sequence[int] | Integers,
        without: Sequence[int] | None = None,
        progress: Callable[[int, int], None] | None = None,
    ) -> dict[str, Statistics]:
        """`without` gives, per candidate, the place in its group of a reference to skip, or -1."""
        for metric in metrics:
            if metric not in REFERENCE_METRICS:
                raise unknown_name("metric", metric, REFERENCE_METRICS)
        if len(candidates) != len(items):
            raise ValueError(f"{len(candidates)} candidates came with {len(items)} items.")
        groups = np.asarray(items, np.int64)
        stop = self._stops[groups]
        first = stop - self._sizes[groups]
        skipped = np.asarray(-1 if without is None else without, np.int64)
        pairs = Pairs.between(first, stop, np.where(skipped < 0, stop, first + skipped))
        found: dict[str, Statistics] = {}
        if any(metric in OVERLAP_METRICS for metric in metrics):
            found |= self._ngrams.statistics(candidates, pairs)
        if "rouge_l" in metrics:
            found["rouge_l"] = rouge_l(candidates, self._references, pairs)
        if "meteor" in metrics:
            mode = self._meteor_mode
            found["meteor"] = meteor(candidates, self._references, pairs, mode, progress)
        if "spice" in metrics:
            found["spice"] = spice(candidates, self._references, pairs)
        return {metric: found[metric] for metric in metrics}
