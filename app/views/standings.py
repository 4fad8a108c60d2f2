"""The leaderboard's table, as HTML and for download, and its chart."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import isnan
from typing import Any

import altair as alt

from storyjury.app.views.markup import Html, joined, table, tag
from storyjury.db.files.exports import csv_text
from storyjury.db.files.latex import Latex, latex_table
from storyjury.db.metric_table import in_usual_order, metric_label
from storyjury.db.systems import HUMAN
from storyjury.engine.metrics.reports.tables import TEMPLATE_NOTE, interval_text, share_text
from storyjury.engine.metrics.scoring.protocols import PROTOCOLS
from storyjury.studies.charts.style import BLUE, heading, rows

Record = Mapping[str, Any]
_NO_BEST = ("length", "repetition")


@dataclass(frozen=True)
class Board:
    """The systems scored under one signature, and what people made of them in one study."""

    signature: str
    scores: Mapping[str, Mapping[str, Record]]  # By system, then metric.
    judged: Mapping[str, Mapping[str, Record]]  # By system, then aspect.
    by: str
    template: bool

    @property
    def metrics(self) -> list[str]:
        return in_usual_order(metric for own in self.scores.values() for metric in own)

    @property
    def aspects(self) -> list[str]:
        return sorted({aspect for system in self.scores for aspect in self.judged.get(system, ())})

    @property
    def systems(self) -> list[str]:
        sign = 1 if self.by == "repetition" else -1
        values = {
            s: sign * own[self.by]["value"] for s, own in self.scores.items() if self.by in own
        }
        return sorted(self.scores, key=lambda system: (values.get(system, float("inf")), system))

    @property
    def unit(self) -> str:
        protocol = PROTOCOLS.get(self.signature.partition("|")[0])
        return f"{protocol.unit.capitalize()}s" if protocol else ""

    def label(self, system: str) -> str:
        name = "template references" if system == HUMAN and self.template else system
        return name + " *" * self.flagged(system)

    def flagged(self, system: str) -> bool:
        return any(score["flagged"] for score in self.scores[system].values())

    def is_best(self, system: str, metric: str, digits: int) -> bool:
        values = {
            s: round(own[metric]["value"], digits)
            for s, own in self.scores.items()
            if metric in own
        }
        return len(values) > 1 and metric not in _NO_BEST and values[system] == max(values.values())

    def covered(self, system: str) -> str:
        widest = max(self.scores[system].values(), key=lambda score: score["count"])
        return share_text(widest["count"], widest["total"])

    @property
    def notes(self) -> list[str]:
        flagged = [
            f"* Scored on other {self.unit.lower()} than the rest, so not strictly comparable."
        ]
        notes = flagged * any(map(self.flagged, self.scores)) + [TEMPLATE_NOTE] * self.template
        return [*notes, f"Signature: {self.signature}"] if self.signature else notes


def _bounds(record: Record, scale: float = 1) -> tuple[float, float] | None:
    low, high = record["low"], record["high"]
    return None if isnan(low) or isnan(high) else (scale * low, scale * high)


def board_html(board: Board, simulated: bool) -> Html:
    judges = "simulated" if simulated else "people"
    header = ["#", "System", board.unit, *map(metric_label, board.metrics)]
    header += [tag("span.sj-judged", tag("small", judges), aspect) for aspect in board.aspects]
    lines = []
    for rank, system in enumerate(board.systems, 1):
        own, judged = board.scores[system], board.judged.get(system, {})
        lines.append(
            [
                str(rank) if board.by in own and len(board.scores) > 1 else "",
                tag("b", board.label(system)),
                board.covered(system) if own else "not scored",
                *(_score(board, system, m) if m in own else "-" for m in board.metrics),
                *(_preference(judged.get(aspect)) for aspect in board.aspects),
            ]
        )
    return table(header, lines, text_columns=2)


def _score(board: Board, system: str, metric: str) -> Html:
    score = board.scores[system][metric]
    value = tag("b" if board.is_best(system, metric, 2) else "span", f"{score['value']:.2f}")
    parts = [value, tag("small", interval_text(_bounds(score)))]
    if (share := share_text(score["count"], score["total"])) != board.covered(system):
        parts.append(tag("small", f"on {share}"))
    return joined(parts)


def _preference(judged: Record | None) -> Html:
    if judged is None:
        return tag("span.sj-judged", "-")
    scale, form = (1, ".2f") if judged["rated"] else (100, ".1%")
    interval = tag("small", interval_text(_bounds(judged, scale)))
    votes = f"{judged['votes']:,} votes"
    return tag("span.sj-judged", format(judged["preference"], form), interval, title=votes)


def board_csv(board: Board) -> str:
    fields = ["system", "metric", "value", "low", "high", "count", "total", "flagged", "signature"]
    lines = (
        [score[field] for field in fields] + ["template stories"] * board.template
        for system in board.systems
        for score in board.scores[system].values()
    )
    return csv_text(fields + ["references"] * board.template, lines)


def board_latex(board: Board) -> str:
    def cell(system: str, metric: str) -> Latex:
        if (score := board.scores[system].get(metric)) is None:
            return Latex("--")
        return latex_score(score["value"], _bounds(score), board.is_best(system, metric, 1))

    lines = (
        [board.label(s), board.covered(s), *(cell(s, m) for m in board.metrics)]
        for s in board.systems
    )
    header = ["System", board.unit, *map(metric_label, board.metrics)]
    return latex_table(header, lines, " ".join(["Brackets hold 95% intervals.", *board.notes]))


def latex_score(value: float, bounds: tuple[float, float] | None, best: bool) -> Latex:
    shown = rf"\textbf{{{value:.1f}}}" if best else f"{value:.1f}"
    return Latex(shown + (rf" {{\tiny [{bounds[0]:.1f}, {bounds[1]:.1f}]}}" if bounds else ""))


def board_chart(board: Board) -> alt.LayerChart | alt.FacetChart:
    scored = [board.scores[s][board.by] for s in board.systems if board.by in board.scores[s]]
    names = [board.label(score["system"]) for score in scored]
    points = []
    for name, score in zip(names, scored, strict=True):
        low, high = _bounds(score) or (score["value"], score["value"])
        points.append({"system": name, "value": score["value"], "low": low, "high": high})
    base = alt.Chart(alt.InlineData(points)).encode(y=rows("system", names))
    scale = alt.Scale(zero=False, nice=False, padding=12)
    bars = base.mark_rule(color=BLUE, strokeWidth=2).encode(
        x=alt.X("low:Q", scale=scale, title=None), x2="high:Q"
    )
    dots = base.mark_circle(color=BLUE, size=80, opacity=1).encode(x="value:Q")
    title = heading(f"{metric_label(board.by)}, with 95% intervals", TEMPLATE_NOTE * board.template)
    return alt.layer(bars, dots).properties(title=title, height=alt.Step(26))
