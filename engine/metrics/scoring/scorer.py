"""Applies a protocol: groups the references, picks each item's prediction, and scores it."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cached_property

import numpy as np

from storyjury.db.errors import UserError, some_of
from storyjury.db.metric_table import metric_label
from storyjury.engine.java import MetricUnavailable
from storyjury.engine.metrics.builtin.diversity import (
    STORY_MEASURES,
    distinct_ngrams,
    story_measures,
)
from storyjury.engine.metrics.matching.ngrams import Floats, sum_by
from storyjury.engine.metrics.matching.statistics import Statistics, averaged
from storyjury.engine.metrics.scoring.cautions import cautions, has_numbered_placeholders
from storyjury.engine.metrics.scoring.protocols import get_protocol
from storyjury.engine.metrics.scoring.references import ReferenceIndex
from storyjury.engine.metrics.scoring.resampling import intervals
from storyjury.engine.metrics.scoring.results import Result, Settings
from storyjury.engine.metrics.table import DISTINCT, REFERENCE_METRICS
from storyjury.engine.systems.keys import NO_PHOTOS, Telling

Progress = Callable[[int, int], None]
_TokenLists = list[list[str]]
_MAY_FAIL = ("meteor", "spice")
_STORIES_AT_ONCE = 2000  # Bounds memory, since each is scored once per reference.


class Scorer:
    def __init__(
        self, references: Sequence[Telling], settings: Settings, progress: Progress | None = None
    ) -> None:
        self.settings = settings
        self.protocol = get_protocol(settings.protocol)
        self.unavailable: dict[str, str] = {}  # Metrics that cannot be had here, with the reason.
        self._references = references
        self._progress = progress
        self._indexes: dict[tuple[tuple[str, ...], bool], ReferenceIndex] = {}
        self._by_sequence = self.protocol.unit == "sequence" and references[0].sequence is not None
        self.groups: dict[str, list[int]] = {}
        for number, told in enumerate(references):
            self.groups.setdefault(self.item_of(told) or told.album, []).append(number)
        self.total = len(self.groups)
        self.held_out: list[Telling] = []
        if settings.hold_out:
            self.groups = {item: group for item, group in self.groups.items() if len(group) > 1}
            self.held_out = [references[group.pop(0)] for group in self.groups.values()]
            if not self.groups:
                raise UserError(
                    f"No {self.protocol.unit} has two references, so a person's story has "
                    "nothing to be scored against once it is left out."
                )

    def item_of(self, told: Telling) -> str | None:
        return told.sequence if self._by_sequence else told.album

    def signature(self, *departures: str) -> str:
        asked = ["held-out:first"] * self.settings.hold_out
        asked += ["whitespace:kept"] * self.settings.keep_whitespace
        asked += ["placeholders:numbered"] * self._numbers_placeholders
        return self.protocol.signature(set(map(len, self.groups.values())), *asked, *departures)

    @cached_property
    def _numbers_placeholders(self) -> bool:
        texts = [told.text for told in self._references]
        return self.protocol.tokeniser == "vist" and has_numbered_placeholders(texts)

    def predictions(self, system: str, stories: Sequence[Telling]) -> dict[str, int]:
        """For each item that the system covers, the place in `stories` of its first story."""
        if self.protocol.unit == "sequence" and not self._by_sequence and stories[0].photos:
            raise UserError(
                f"The references are grouped by album, so {system} cannot be scored by sequence. "
                "Use a VIST story file as references."
            )
        first = {self.item_of(stories[at]): at for at in reversed(range(len(stories)))}
        if list(first) == [None]:
            raise UserError(
                f"The stories of {system} {NO_PHOTOS}, and the sequence protocol needs that. "
                "Use --protocol vist, or a file keyed by sequence."
            )
        return {item: first[item] for item in self.groups if item in first}

    def score(
        self,
        system: str,
        stories: Sequence[Telling],
        only: Collection[str] | None = None,
        measured: Mapping[str, Floats] | None = None,
        metrics: Sequence[str] | None = None,
    ) -> Result:
        """`measured` holds, for each of `stories`, the metrics that a model has given it."""
        covered = self.predictions(system, stories)
        picks = {item: at for item, at in covered.items() if only is None or item in only}
        if not picks:
            raise UserError(f"No story of {system} has a reference to be scored against.")
        items, places = tuple(picks), list(picks.values())
        metrics = metrics or self.settings.metrics
        spaced = self._tokens(stories)
        spaced = [spaced[at] for at in places]
        tokens = self._unspaced(spaced)
        notes = self._notes(system, covered, items, tokens)
        known = self._unspaced(self._reference_tokens)
        own_references = [[known[number] for number in self.groups[item]] for item in items]
        notes += cautions(system, tokens, own_references, metrics)

        # CIDEr's frequencies are those of the scored references, and a single item has none.
        indexed = tuple(self.groups) if len(items) == 1 else items
        numbers = [indexed.index(items[0])] if len(items) == 1 else range(len(items))
        signature = self.signature(*["idf:all"] * (indexed != items and "cider" in metrics))
        found = self._against_references(metrics, indexed, spaced, numbers)
        if any(metric in STORY_MEASURES for metric in metrics):
            found |= {name: averaged(values) for name, values in story_measures(tokens).items()}
        for metric, values in (measured or {}).items():
            if lacking := int(np.isnan(values[places]).sum()):
                notes.append(
                    f"{system}: {lacking:,} of {len(items):,} stories have no {metric} score, for "
                    "want of photos, features or one sentence per photo."
                )
            if lacking < len(items):
                found[metric] = averaged(values[places])
        found = {metric: found[metric] for metric in metrics if metric in found}
        scores = {metric: statistics.corpus() for metric, statistics in found.items()}
        if any(metric in DISTINCT for metric in metrics):
            scores |= distinct_ngrams(tokens)
        scores = {metric: scores[metric] for metric in metrics if metric in scores}
        notes += [f"{metric_label(m)} is left out. {why}" for m, why in self.unavailable.items()]
        if not scores:
            raise UserError(" ".join(self.unavailable.values()) or notes[-1])
        albums = [stories[at].album for at in places]
        keys = [stories[at].key or item for item, at in picks.items()]
        bounds = intervals(found, albums, self.settings.resamples, self.settings.seed)
        return Result(
            system, signature, scores, bounds, self.total, notes, list(items), keys, albums, found
        )

    def jackknife(self, stories: Sequence[Telling] | None, metrics: list[str]) -> dict[str, Floats]:
        """Every story's score against all of its references but one; NaN where it can have none.

        A reference (with `stories` None) goes without itself. A system's story gets the mean over
        each reference left out in turn, so that neither gains from having more references.
        """
        spaced = self._reference_tokens if stories is None else self._tokens(stories)
        numbers = {item: number for number, item in enumerate(self.groups)}
        trials: list[list[tuple[int, int, int]]] = []
        for at, told in enumerate(self._references if stories is None else stories):
            item = self.item_of(told) or ""
            group = self.groups.get(item, [])
            if len(group) == 1:
                skips = [] if stories is None else [-1]
            else:
                skips = [group.index(at)] if stories is None else list(range(len(group)))
            if at % _STORIES_AT_ONCE == 0:
                trials.append([])
            trials[-1] += [(at, numbers[item], skip) for skip in skips]
        sums: dict[str, Floats] = {}
        counts = np.zeros(len(spaced))
        for batch in filter(None, trials):
            owners, items, without = np.array(batch).T
            candidates = [spaced[at] for at in owners.tolist()]
            counts += np.bincount(owners, minlength=len(spaced))
            for metric, found in self._against_references(
                metrics, tuple(self.groups), candidates, items.tolist(), without.tolist()
            ).items():
                sums[metric] = sums.get(metric, 0) + sum_by(owners, found.per_story(), len(spaced))
        counts[counts == 0] = np.nan
        values = {m: total / counts for m, total in sums.items() if m not in self.unavailable}
        if any(metric in STORY_MEASURES for metric in metrics):
            values |= story_measures(self._unspaced(spaced))
        return {metric: values[metric] for metric in metrics if metric in values}

    def _tokens(self, stories: Sequence[Telling]) -> _TokenLists:
        return self.protocol.tokens([told.text for told in stories], self.settings.keep_whitespace)

    @cached_property
    def _reference_tokens(self) -> _TokenLists:
        return self._tokens(self._references)

    def _unspaced(self, spaced: _TokenLists) -> _TokenLists:
        if not self.settings.keep_whitespace:
            return spaced
        return [list(filter(None, tokens)) for tokens in spaced]

    def _index(self, items: tuple[str, ...], spaced: bool) -> ReferenceIndex:
        if (items, spaced) not in self._indexes:
            tokens = self._reference_tokens if spaced else self._unspaced(self._reference_tokens)
            groups = [[tokens[number] for number in self.groups[item]] for item in items]
            if len(self._indexes) >= 4:
                self._indexes.pop(next(iter(self._indexes)))
            self._indexes[items, spaced] = ReferenceIndex(groups, self.protocol.meteor_mode)
        return self._indexes[items, spaced]

    def _against_references(
        self,
        metrics: Sequence[str],
        indexed: tuple[str, ...],
        spaced: _TokenLists,
        items: Sequence[int],
        without: Sequence[int] | None = None,
    ) -> dict[str, Statistics]:
        if "cider" in metrics and len(indexed) == 1:
            self.unavailable["cider"] = (
                "CIDEr weighs words by how few items' references use them, and there is only one "
                "item. Give it the references of the whole data set."
            )
        wanted = [m for m in metrics if m in REFERENCE_METRICS and m not in self.unavailable]
        found: dict[str, Statistics] = {}
        if self.settings.keep_whitespace and "rouge_l" in wanted:
            wanted.remove("rouge_l")  # The usual scorer counts spaces in this metric alone.
            found |= self._index(indexed, True).statistics(["rouge_l"], spaced, items, without)
        quick = [metric for metric in wanted if metric not in _MAY_FAIL]
        for batch in filter(None, [quick, *([m] for m in wanted if m in _MAY_FAIL)]):
            index, tokens = self._index(indexed, False), self._unspaced(spaced)
            try:
                found |= index.statistics(batch, tokens, items, without, self._progress)
            except MetricUnavailable as error:
                self.unavailable[batch[0]] = str(error)
        return found

    def _notes(
        self, system: str, covered: Collection[str], items: Sequence[str], tokens: _TokenLists
    ) -> list[str]:
        notes, units = [], f"{self.protocol.unit}s"
        if missing := [item for item in self.groups if item not in covered]:
            notes.append(
                f"{system}: stories are missing for {len(missing):,} of {len(self.groups):,} "
                f"{units}, which are left out: {some_of(missing)}."
            )
        if alone := self.total - len(self.groups):
            notes.append(f"{alone:,} {units} have only the held-out reference, and are left out.")
        if empty := [item for item, story in zip(items, tokens, strict=True) if not story]:
            notes.append(f"Empty stories score 0. {system} has {len(empty):,}: {some_of(empty)}.")
        if blank := [told.album for told in self._references if not told.text.strip()]:
            notes.append(
                f"Empty references lower CIDEr. There are {len(blank):,}, in: {some_of(blank)}."
            )
        return notes
