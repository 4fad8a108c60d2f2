"""A report as JSON, as rows for a terminal or a spreadsheet, and as LaTeX."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from storyjury.db.files.exports import csv_text
from storyjury.db.files.latex import Latex, latex_table
from storyjury.db.metric_table import metric_label
from storyjury.engine.metrics.scoring.resampling import Difference
from storyjury.engine.metrics.scoring.results import Comparison, Report, Result, subset_digest

TEMPLATE_NOTE = "The references are template stories, not people's."
_HIGHER_IS_NOT_BETTER = ("length", "repetition")


@dataclass(frozen=True)
class Sheet:
    header: list[str]
    rows: list[list[str]]
    notes: list[str]


@dataclass(frozen=True)
class Ranking:
    """The systems that share a signature, best first."""

    signature: str
    metrics: list[str]
    by: str
    results: list[Result]
    flagged: set[str]  # Scored on other items than most of these are.


def rankings(report: Report, by: str | None = None) -> list[Ranking]:
    found = []
    for signature in dict.fromkeys(result.signature for result in report.results):
        results = [result for result in report.results if result.signature == signature]
        metrics = list(dict.fromkeys(metric for result in results for metric in result.scores))
        key = next(m for m in (by, "meteor", "cider", metrics[0]) if m and m in metrics)
        sign = 1 if key == "repetition" else -1
        results.sort(key=lambda r: sign * r.scores[key] if key in r.scores else float("inf"))
        flagged = {system for metric in metrics for system in _odd_ones(results, metric)}
        found.append(Ranking(signature, metrics, key, results, flagged))
    return found


def _odd_ones(results: Sequence[Result], metric: str) -> list[str]:
    if len(results) == 1:
        return []
    parts = {r.system: frozenset(r.scored(metric)) for r in results if metric in r.scores}
    peers = Counter(parts.values())
    usual = max(peers, key=lambda part: (peers[part], len(part)))
    return [system for system, part in parts.items() if part != usual]


def as_json(report: Report, by: str | None = None) -> dict[str, Any]:
    """`systems` lists every result. A lone system's fields stand at the top as well."""
    systems = [
        _result_json(result) | {"rank": rank, "flagged": result.system in ranking.flagged}
        for ranking in rankings(report, by)
        for rank, result in enumerate(ranking.results, 1)
    ]
    return (_result_json(report.results[0]) if len(systems) == 1 else {}) | {
        "unit": report.unit,
        "template": report.template,
        "systems": systems,
        "comparisons": [asdict(comparison) for comparison in report.comparisons],
        "warnings": report.notes,
        "read": [account.as_json() for account in report.read],
    }


def _result_json(result: Result) -> dict[str, Any]:
    return {
        "system": result.system,
        "signature": result.signature,
        "count": result.count,
        "total": result.total,
        "coverage": result.count / result.total,
        "subset": subset_digest(result.items),
        "weights": result.weights,
        "scores": result.scores,
        "intervals": {m: {"low": low, "high": high} for m, (low, high) in result.intervals.items()},
    }


def as_csv(report: Report, by: str | None = None) -> str:
    """One row per system and metric, so that every score stands beside its signature."""
    header = ["system", "metric", "value", "low", "high", "count", "total", "flagged", "signature"]
    tests = {comparison.system: comparison for comparison in report.comparisons}
    if tests:
        header += ["baseline", "difference", "difference_low", "difference_high", "p"]
    rows = []
    for ranking in rankings(report, by):
        for result in ranking.results:
            for metric, value in result.scores.items():
                row: list[object] = [result.system, metric, value]
                row += result.intervals.get(metric, (None, None))
                row += [len(result.scored(metric)), result.total]
                row += [result.system in ranking.flagged, result.signed(metric)]
                if (test := tests.get(result.system)) and metric in test.differences:
                    row += [test.baseline, *asdict(test.differences[metric]).values()]
                row += [None] * (len(header) - len(row))
                rows.append(row + ["template stories"] * report.template)
    return csv_text(header + ["references"] * report.template, rows)


def per_story_csv(report: Report) -> str:
    """The scores table that `correlate` reads."""
    metrics = list(dict.fromkeys(m for result in report.results for m in result.statistics))
    rows = []
    for result in report.results:
        values = result.per_story
        columns = [values[m].tolist() if m in values else [None] * result.count for m in metrics]
        rows += [
            [key, result.system, *row] for key, *row in zip(result.keys, *columns, strict=True)
        ]
    return csv_text(["item", "system", *metrics], rows)


def as_sheets(report: Report, by: str | None = None) -> list[Sheet]:
    sheets = [
        _ranked_sheet(ranking, report) if len(report.results) > 1 else _lone_sheet(ranking, report)
        for ranking in rankings(report, by)
    ]
    return sheets + [_paired_sheet(comparison) for comparison in report.comparisons]


def _lone_sheet(ranking: Ranking, report: Report) -> Sheet:
    (result,) = ranking.results
    rows = [
        [metric_label(metric), f"{value:.2f}", interval_text(result.intervals.get(metric))]
        for metric, value in result.scores.items()
    ]
    scope = f"{result.system} on {result.count:,} of {result.total:,} {report.unit}s."
    return Sheet(["Metric", "Score", "95% interval"], rows, [scope, *_notes(ranking, report)])


def _ranked_sheet(ranking: Ranking, report: Report) -> Sheet:
    rows = []
    for rank, result in enumerate(ranking.results, 1):
        rows.append([str(rank), *_cells(result, ranking)])
        if result.intervals:
            bounds = [interval_text(result.intervals.get(metric)) for metric in ranking.metrics]
            rows.append(["", "", "", *bounds])
    header = ["#", *_header(ranking, report)]
    below = ", with 95% intervals below" if len(rows) > len(ranking.results) else ""
    order = f"Ranked by {metric_label(ranking.by)}{below}."
    return Sheet(header, rows, [order, *_notes(ranking, report)])


def _header(ranking: Ranking, report: Report) -> list[str]:
    return ["System", f"{report.unit.capitalize()}s", *map(metric_label, ranking.metrics)]


def _cells(result: Result, ranking: Ranking) -> list[str]:
    name = result.system + " *" * (result.system in ranking.flagged)
    scores = [f"{result.scores[m]:.2f}" if m in result.scores else "-" for m in ranking.metrics]
    return [name, share_text(result.count, result.total), *scores]


def _notes(ranking: Ranking, report: Report) -> list[str]:
    notes = [f"Signature: {ranking.signature}"]
    notes += [f"Weights of {m}: {digest}" for m, digest in ranking.results[0].weights.items()]
    if ranking.flagged:
        notes.append(
            f"* Scored on different {report.unit}s from the others, so not strictly comparable."
        )
    return notes + [TEMPLATE_NOTE] * report.template


def _paired_sheet(comparison: Comparison) -> Sheet:
    rows = [[metric_label(m), *_difference(gap)] for m, gap in comparison.differences.items()]
    note = f"{comparison.system} minus {comparison.baseline}, paired by album."
    return Sheet(["Metric", "Difference", "95% interval", "p"], rows, [note])


def _difference(gap: Difference) -> list[str]:
    if gap.low is None or gap.high is None or gap.p is None:
        return [f"{gap.value:+.2f}", "-", "-"]
    p = "<0.0001" if gap.p < 0.0001 else f"{gap.p:.4f}"
    return [f"{gap.value:+.2f}", f"{gap.low:+.2f} to {gap.high:+.2f}", p]


def as_latex(report: Report, by: str | None = None) -> str:
    """A booktabs table per signature, with the best of each column in bold."""
    tables = []
    for ranking in rankings(report, by):
        rows = [
            [*_cells(result, ranking)[:2], *(_latex(result, m, ranking) for m in ranking.metrics)]
            for result in ranking.results
        ]
        bounded = any(result.intervals for result in ranking.results)
        notes = ["Brackets hold 95% intervals."] * bounded + _notes(ranking, report)[::-1]
        tables.append(latex_table(_header(ranking, report), rows, " ".join(notes)))
    for sheet in map(_paired_sheet, report.comparisons):
        tables.append(latex_table(sheet.header, sheet.rows, " ".join(sheet.notes)))
    return "\n".join(tables)


def _latex(result: Result, metric: str, ranking: Ranking) -> Latex:
    if metric not in result.scores:
        return Latex("--")
    rivals = [round(other.scores[metric], 1) for other in ranking.results if metric in other.scores]
    cell = f"{result.scores[metric]:.1f}"
    if len(rivals) > 1 and float(cell) == max(rivals) and metric not in _HIGHER_IS_NOT_BETTER:
        cell = rf"\textbf{{{cell}}}"
    if bounds := result.intervals.get(metric):
        cell += rf" {{\tiny [{bounds[0]:.1f}, {bounds[1]:.1f}]}}"
    return Latex(cell)


def interval_text(bounds: tuple[float, float] | None) -> str:
    if bounds is None:
        return "-"
    return f"{bounds[0]:.1f}{'-' if bounds[0] >= 0 else ' to '}{bounds[1]:.1f}"


def share_text(count: int, total: int) -> str:
    """Rounded down, so that only the whole is 100%."""
    return f"{count:,} ({1000 * count // total / 10:g}%)"
