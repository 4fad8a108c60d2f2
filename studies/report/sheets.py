"""Results as tables of text, the same for the terminal, the app, HTML and LaTeX."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import pandas as pd

from storyjury.db.metric_labels import metric_label
from storyjury.studies.analysis.correlation import Correlations
from storyjury.studies.analysis.frames import keyed, records
from storyjury.studies.analysis.results import Results
from storyjury.studies.report.wording import (
    COEFFICIENT_NAMES,
    bounded,
    interval,
    number,
    p_value,
    percent,
)

_Row = dict[str, Any]
# A column's text: the value under this key, or a function of the row.
_Columns = dict[str, str | Callable[[_Row], str]]
LONG_SHEETS = ("annotators", "comparisons", "disagreements")
_CLUSTERED = "95% intervals are clustered by item and by annotator."
_ASPECT_AND_METRIC: _Columns = {"Aspect": "aspect", "Metric": lambda r: metric_label(r["metric"])}


@dataclass(frozen=True)
class Sheet:
    title: str
    caption: str
    header: list[str]
    rows: list[list[str]]
    text_columns: int  # The first columns hold names, and the rest numbers.


def _sheet(title: str, caption: str, rows: list[_Row], names: _Columns, figures: _Columns) -> Sheet:
    columns = names | figures
    cells = [
        [str(row[cell]) if isinstance(cell, str) else cell(row) for cell in columns.values()]
        for row in rows
    ]
    return Sheet(title, caption, list(columns), cells, len(names))


def _as(form: Callable[[Any], str], key: str) -> Callable[[_Row], str]:
    return lambda row: form(row[key])


def _bounded(key: str, prefix: str = "") -> Callable[[_Row], str]:
    return lambda row: bounded(row[key], row[f"{prefix}low"], row[f"{prefix}high"])


def _aspect_if_several(table: pd.DataFrame) -> _Columns:
    return {"Aspect": "aspect"} if len(set(table.get("aspect", ()))) > 1 else {}


def result_sheets(results: Results, turing: bool = False) -> dict[str, Sheet]:
    """The tables that these results can fill, by name."""
    if "mean" in results.systems:
        return _rating_sheets(results)
    aspect: _Columns = {"Aspect": "aspect"}
    sheets = {
        "shares": _sheet(
            "Closeness",
            f"How often each system's story was chosen, of the times it was shown. {_CLUSTERED}",
            records(results.shares),
            _aspect_if_several(results.shares) | {"System": "system"},
            {"Shown": "votes", "Chosen": "chosen", "Share": _bounded("share")},
        ),
        "pairs": _pair_sheet("Turing test" if turing else "Pairs", results.pairs, turing),
        "ranking": _sheet(
            "Ranking",
            "Bradley-Terry strengths in log-odds, summing to zero, with a tie as half a win. "
            + _CLUSTERED,
            records(results.systems),
            aspect | {"System": "system"},
            {"Wins": "wins", "Ties": "ties", "Losses": "losses", "Strength": _bounded("strength")},
        ),
        "agreement": _sheet(
            "Agreement and side bias",
            "Krippendorff's alpha (nominal), and the preference for the story shown first, "
            "which is 0.5 without bias. Its p is not corrected.",
            records(results.aspects),
            aspect,
            {
                "Votes": "votes",
                "Items": "items",
                "Annotators": "annotators",
                "Alpha": _as(number, "alpha"),
                "First side": _bounded("first_side", "first_side_"),
                "p": _as(p_value, "first_side_p"),
            },
        ),
        "with-excluded": _pair_sheet(
            "With the excluded annotators", results.pairs_with_excluded, turing
        ),
        "annotators": _sheet(
            "Annotators",
            "Agreement is the share of other annotators' votes on the same stories that were the "
            "same. Seconds is the median per item.",
            records(results.annotators),
            {"Annotator": "annotator", "Excluded": lambda row: "yes" if row["excluded"] else "no"},
            {
                "Votes": "votes",
                "Agreement": _as(percent, "agreement"),
                "First side": _as(percent, "first_side"),
                "Ties": _as(percent, "ties"),
                "Seconds": lambda row: number(row["seconds"], 0),
            },
        ),
    }
    return {name: sheet for name, sheet in sheets.items() if sheet.rows}


def _pair_sheet(title: str, pairs: pd.DataFrame, turing: bool) -> Sheet:
    def part(key: str) -> Callable[[_Row], str]:
        return lambda row: percent(row[key] / row["votes"])

    names: _Columns = {"Aspect": "aspect", "A": "system_a", "B": "system_b"}
    outcomes: _Columns = {"A wins": part("wins_a"), "Tie": part("ties"), "B wins": part("wins_b")}
    meaning = "Preference is (wins of A + ties / 2) / votes."
    if turing:
        names = _aspect_if_several(pairs) | {"System": "system_a"}
        outcomes = {"Win": part("wins_a"), "Lose": part("wins_b"), "Unsure": part("ties")}
        meaning = "A win is being taken for the person. Preference is (wins + unsure / 2) / votes."
    return _sheet(
        title,
        f"{meaning} {_CLUSTERED} p is against 0.5; Holm's is corrected over all rows.",
        records(pairs),
        names,
        {
            "Votes": "votes",
            **outcomes,
            "Preference": _bounded("preference"),
            "p": _as(p_value, "p_unadjusted"),
            "Holm p": _as(p_value, "p"),
        },
    )


def _rating_sheets(results: Results) -> dict[str, Sheet]:
    return {
        "ranking": _sheet(
            "Mean ratings",
            _CLUSTERED,
            records(results.systems),
            {"Aspect": "aspect", "System": "system"},
            {"Ratings": "ratings", "Mean": _bounded("mean")},
        ),
        "agreement": _sheet(
            "Agreement",
            "Krippendorff's alpha (interval).",
            records(results.aspects),
            {"Aspect": "aspect"},
            {
                "Ratings": "ratings",
                "Items": "items",
                "Annotators": "annotators",
                "Alpha": _as(number, "alpha"),
            },
        ),
    }


def _coefficient_sheet(title: str, caption: str, table: pd.DataFrame) -> Sheet:
    def cell(name: str) -> Callable[[_Row], str]:
        return lambda row: _bounded("value")(row[name])

    rows = [
        {"aspect": aspect, "metric": metric, **found}
        for aspect, metrics in keyed(table, "aspect", "metric", "coefficient").items()
        for metric, found in metrics.items()
    ]
    figures: _Columns = {label: cell(name) for name, label in COEFFICIENT_NAMES.items()}
    if "count" in table:
        figures = {"n": lambda row: str(row["pearson"]["count"]), **figures}
    return _sheet(title, caption, rows, _ASPECT_AND_METRIC, figures)


def correlation_sheets(found: Correlations) -> dict[str, Sheet]:
    """The tables that these correlations can fill, by name."""
    paired = "system_a" in found.points
    what = "score with people's"
    if paired:
        what = "score difference with the vote margin, with each pair taken in both orders"
    sheets = {
        "story-level": _coefficient_sheet(
            "Metrics against people, by story",
            f"The correlation of each metric's {what}. {_CLUSTERED}",
            found.story_level,
        ),
        "ceiling": _sheet(
            "People against people",
            "The correlation of half of each story's annotators with the other half. Reliability "
            "is Pearson's, stepped up to the whole panel by Spearman-Brown.",
            records(found.ceiling),
            {"Aspect": "aspect"},
            {
                "n": "points",
                **{label: _as(number, name) for name, label in COEFFICIENT_NAMES.items()},
                "Reliability": _as(number, "reliability"),
            },
        ),
        "accuracy": _sheet(
            "Pairwise accuracy",
            "How often the metric picks people's winner or tie. Calibration counts differences up "
            "to the threshold as ties; it is fitted on these pairs, so it flatters a little. "
            "Always answering 'tie' would score People's ties. 95% intervals are by item.",
            records(found.accuracy),
            _ASPECT_AND_METRIC,
            {
                "Pairs": "pairs",
                "Plain": _bounded("plain", "plain_"),
                "Tie-calibrated": _bounded("tie_calibrated", "tie_calibrated_"),
                "Threshold": lambda row: f"{row['threshold']:.3g}",
                "People's ties": _as(number, "human_ties"),
                "Without ties": _as(number, "without_ties"),
            },
        ),
        "system-level": _coefficient_sheet(
            "Metrics against people, by system",
            "The 95% intervals allow for the items, the annotators and how few the systems are.",
            found.system_level,
        ),
        "comparisons": _sheet(
            "One metric against another",
            "The difference in correlation with people. p is from a paired permutation test by "
            "item, or the clustered test if that is larger, Holm-corrected within each aspect.",
            records(found.comparisons),
            {
                "Aspect": "aspect",
                "Higher": _as(metric_label, "metric_a"),
                "Lower": _as(metric_label, "metric_b"),
                "By": lambda row: COEFFICIENT_NAMES[row["coefficient"]],
            },
            {
                "Difference": _as(number, "difference"),
                "Interval": lambda row: interval(row["low"], row["high"]),
                "Holm p": _as(p_value, "p"),
            },
        ),
        "disagreements": _sheet(
            "Sharpest disagreements",
            "Where a metric's percentile is furthest from people's."
            + (" Both figures are for the first system minus the second." if paired else ""),
            records(found.disagreements),
            _ASPECT_AND_METRIC | {"Item": "item", "Systems" if paired else "System": _systems},
            {
                "Score": _as(number, "score"),
                "People": _as(number, "human"),
                "Judgements": "judgements",
                "Gap": _as(percent, "gap"),
            },
        ),
    }
    return {name: sheet for name, sheet in sheets.items() if sheet.rows}


def _systems(point: _Row) -> str:
    return str(point.get("system") or f"{point['system_a']} vs {point['system_b']}")
