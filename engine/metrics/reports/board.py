"""Systems side by side: their order, the best of each column, and who is not comparable.

The command's tables and the Leaderboard page are both made of these.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from storyjury.db.metric_table import (
    BUILT_IN,
    Direction,
    metric_direction,
    metric_label,
    orientation,
)
from storyjury.engine.metrics.scoring.protocols import PROTOCOLS
from storyjury.engine.metrics.scoring.results import Report, subset_digest
from storyjury.engine.metrics.scoring.signatures import frame, joint_signature, parts, weights

TEMPLATE_NOTE = "The references are template stories, not people's."
_USUAL_RANKING = ("meteor", "cider")


@dataclass(frozen=True)
class Score:
    system: str
    metric: str
    signature: str
    value: float
    bounds: tuple[float, float] | None
    count: int  # How many items are behind it,
    total: int  # of how many,
    subset: str  # and a digest of which.


@dataclass(frozen=True)
class Column:
    """One metric under one signature."""

    metric: str
    signature: str
    label: str
    scores: dict[str, Score]  # By system.

    @property
    def direction(self) -> Direction:
        return metric_direction(self.metric, self.signature)

    @property
    def places(self) -> int:
        return decimal_places(self.metric, (score.value for score in self.scores.values()))

    def merit(self, system: str) -> float:
        if system not in self.scores:
            return float("-inf")
        return orientation(self.direction) * self.scores[system].value

    def is_best(self, system: str, digits: int) -> bool:
        """As printed, so that two scores which look equal are marked alike."""
        if len(self.scores) < 2 or self.direction == "neither":
            return False
        return round(self.merit(system), digits) == round(max(map(self.merit, self.scores)), digits)

    @property
    def odd_ones(self) -> set[str]:
        """The systems scored on other items than most of these are."""
        peers = Counter(score.subset for score in self.scores.values())
        usual = max(self.scores.values(), key=lambda score: (peers[score.subset], score.count))
        return {system for system, score in self.scores.items() if score.subset != usual.subset}


@dataclass(frozen=True)
class Board:
    """The scores that may be compared, having one protocol and the same references."""

    scores: Sequence[Score]
    asked: str | None = None  # The metric to rank by, if it is here.
    template: bool = False

    @cached_property
    def columns(self) -> list[Column]:
        grouped: dict[tuple[str, str], dict[str, Score]] = {}
        for score in self.scores:
            grouped.setdefault((score.metric, score.signature), {})[score.system] = score
        versions = Counter(metric for metric, _ in grouped)
        columns = []
        for (metric, signature), scores in grouped.items():
            which = f" ({parts(signature)[1] or 'unsigned'})" * (versions[metric] > 1)
            columns.append(Column(metric, signature, metric_label(metric) + which, scores))
        return columns

    @cached_property
    def by(self) -> Column:
        metrics = [column.metric for column in self.columns]
        chosen = next(m for m in (self.asked, *_USUAL_RANKING, metrics[0]) if m in metrics)
        return max((c for c in self.columns if c.metric == chosen), key=lambda c: len(c.scores))

    @cached_property
    def systems(self) -> list[str]:
        """Best first."""
        given = dict.fromkeys(score.system for score in self.scores)
        return sorted(given, key=self.by.merit, reverse=True)

    @cached_property
    def flagged(self) -> set[str]:
        return {system for column in self.columns for system in column.odd_ones}

    @property
    def signature(self) -> str:
        return joint_signature(self._signatures)

    @property
    def unit(self) -> str:
        """What is counted, in the plural."""
        protocol = PROTOCOLS.get(self.signature.partition("|")[0])
        return f"{protocol.unit}s" if protocol else "stories"

    @property
    def header(self) -> list[str]:
        return ["System", self.unit.capitalize(), *(column.label for column in self.columns)]

    @property
    def notes(self) -> list[str]:
        notes = [f"Signature: {self.signature}"]
        notes += [f"Weights of {m}: {digest}" for m, digest in weights(self._signatures).items()]
        if lower := [column.label for column in self.columns if column.direction == "lower"]:
            notes.append(f"Lower is better: {', '.join(lower)}.")
        if self.flagged:
            notes.append(
                f"* Scored on different {self.unit} from the others, so not strictly comparable."
            )
        return notes + [TEMPLATE_NOTE] * self.template

    def covered(self, system: str) -> str:
        own = (score for score in self.scores if score.system == system)
        widest = max(own, key=lambda score: score.count)
        return share_text(widest.count, widest.total)

    def starred(self, system: str) -> str:
        return system + " *" * (system in self.flagged)

    @property
    def _signatures(self) -> dict[str, str]:
        repeats = Counter(column.metric for column in self.columns)
        return {c.label if repeats[c.metric] > 1 else c.metric: c.signature for c in self.columns}


def boards(scores: Iterable[Score], by: str | None = None, template: bool = False) -> list[Board]:
    grouped: dict[str, list[Score]] = {}
    for score in scores:
        grouped.setdefault(frame(score.signature), []).append(score)
    return [Board(own, by, template) for own in grouped.values()]


def rankings(report: Report, by: str | None = None) -> list[Board]:
    scores = []
    for result in report.results:
        for metric, value in result.scores.items():
            items, bounds = result.scored(metric), result.intervals.get(metric)
            part = (len(items), result.total, subset_digest(items))
            signature = result.signatures[metric]
            scores.append(Score(result.system, metric, signature, value, bounds, *part))
    return boards(scores, by, report.template)


def decimal_places(metric: str, values: Iterable[float]) -> int:
    """Two suit the papers' scale. A user's metric often lies between 0 and 1."""
    return 2 if metric in BUILT_IN or max(map(abs, values)) >= 10 else 4


def share_text(count: int, total: int) -> str:
    """Rounded down, so that only the whole is 100%."""
    return f"{count:,} ({1000 * count // total / 10:g}%)"
