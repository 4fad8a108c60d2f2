"""Charts of metrics against people."""

import altair as alt
import numpy as np
import pandas as pd

from storyjury.db.metric_table import metric_label
from storyjury.studies.analysis.correlation import Correlations
from storyjury.studies.charts.style import (
    BLUE,
    GREY,
    ORANGE,
    WIDTH,
    categories,
    heading,
    rows,
    shapes,
)
from storyjury.studies.report.wording import COEFFICIENT_NAMES, bounded, interval, number

SELECTION = "chosen"
_BINS = 10
_MOST_COLOURS = 8  # Beyond this nobody can match a point to its line of the legend.
_MOST_BARS = 3  # Side by side in one bin. More systems get a row each.
_RING = "#E5484D"
_SPOKEN = (  # What a screen reader says of a point.
    "datum.key + '; metric: ' + format(datum.score, '.3~f')"
    " + '; people: ' + format(datum.human, '.2~f')"
)
_ESTIMATE = ["value", "low", "high"]


def featured(metrics: list[str]) -> list[str]:
    """Two metrics to show first: the papers' CIDEr and BLEU where they are there."""
    usual = [name for name in ("cider", "bleu4", "bleu3") if name in metrics]
    return list(dict.fromkeys([*usual, *metrics]))[:2]


def heat_map(found: Correlations, coefficient: str, caveat: str = "") -> alt.LayerChart:
    """Each metric's correlation with people on each aspect."""
    cells = found.story_level[found.story_level["coefficient"] == coefficient]
    lower = cells["metric"].isin(found.lower_is_better)
    cells = cells[["aspect"]].assign(
        metric=cells["metric"].map(metric_label) + np.where(lower, " \u2193", ""),
        value=cells["value"].fillna(0) * np.where(lower, -1, 1),  # The colour shows agreement.
        label=cells["value"].map(lambda value: number(value, 2)),
        interval=list(map(interval, cells["low"], cells["high"])),
    )
    base = alt.Chart(cells).encode(
        x=alt.X(
            "aspect:N",
            sort=cells["aspect"].unique().tolist(),
            title=None,
            axis=alt.Axis(
                orient="top", labelAngle=0, labelLimit=110, labelOverlap=False, labelFlush=False
            ),
        ),
        y=rows("metric", list(cells["metric"].unique())),
        tooltip=["metric:N", "aspect:N", alt.Tooltip("label:N", title="value"), "interval:N"],
    )
    colours = alt.Scale(domain=[-1, 0, 1], range=[ORANGE, "#F5F5F5", "#2A8FCF"], interpolate="rgb")
    layers = [
        base.mark_rect(stroke="white").encode(alt.Color("value:Q", scale=colours, legend=None)),
        base.mark_text(color="black").encode(text="label:N"),
    ]
    reading = "\u2193 Lower is better, so a negative value agrees with people" * bool(lower.any())
    title = heading(f"{COEFFICIENT_NAMES[coefficient]} with people", caveat, reading)
    return alt.LayerChart(layer=layers, title=title, width=alt.Step(115), height=alt.Step(30))


def points_of(found: Correlations, aspect: str, metric: str) -> pd.DataFrame:
    """A scatter's points. `key` names a point for as long as the study lasts."""
    points = found.points[(found.points["aspect"] == aspect) & (found.points["metric"] == metric)]
    paired = "system_a" in points
    systems = points["system_a"] + " vs " + points["system_b"] if paired else points["system"]
    return points.assign(systems=systems, key=points["item"] + ": " + systems)


def _finding(found: Correlations, aspect: str, metric: str, coefficient: str) -> str:
    table = found.story_level.set_index(["aspect", "metric", "coefficient"])
    value, low, high = table.loc[[(aspect, metric, coefficient)]][_ESTIMATE].iloc[0]
    if np.isnan(value):
        return ""
    both = ", with each pair taken in both orders" * ("system_a" in found.points)
    return f"{COEFFICIENT_NAMES[coefficient]} {bounded(value, low, high)}{both}"


def scatter(
    found: Correlations,
    aspect: str,
    metric: str,
    caveat: str = "",
    coefficient: str = "pearson",
    ringed: str = "",
) -> alt.Chart:
    """One metric against people. Choosing a point selects its `key`, and `ringed` is one."""
    points = points_of(found, aspect, metric)
    paired, names = "system_a" in points, points["systems"].unique().tolist()
    chosen = alt.selection_point(name=SELECTION, fields=["key"], toggle=False)
    # For pairs, the lines through zero part agreement from disagreement.
    strength = alt.ExprRef(expr="datum.value === 0 ? 1 : 0.25") if paired else 0.25
    grid = alt.Axis(grid=True, gridColor=GREY, gridOpacity=strength, tickCount=6)
    label = metric_label(metric)
    first, second = "first system", "second"
    if paired and len(names) == 1:
        first, second = points[["system_a", "system_b"]].iloc[0]
    x_title = f"{label}: {first} minus {second}" if paired else label
    x_title += " (lower is better)" * (metric in found.lower_is_better)
    y_title = f"Vote margin for {first}" if paired else "Human score"
    y_scale = alt.Scale(domain=[-1, 1] if paired else alt.Undefined, zero=False, padding=12)
    size, opacity = (110, 0.8) if len(points) < 100 else (45, 0.6)
    points = points.assign(ringed=points["key"] == ringed).sort_values("ringed", kind="stable")
    chart: alt.Chart = (
        alt.Chart(points[["key", "item", "systems", "score", "human", "judgements", "ringed"]])
        .transform_calculate(spoken=_SPOKEN)
        .mark_point(filled=True, color=BLUE, size=size, opacity=opacity, cursor="pointer")
        .encode(
            x=alt.X("score:Q", title=x_title, axis=grid, scale=alt.Scale(zero=paired, padding=12)),
            y=alt.Y("human:Q", title=y_title, axis=grid, scale=y_scale),
            # Vega-Lite's own description would read a name in an axis's title as code.
            description="spoken:N",
            tooltip=[
                *("item:N", "systems:N", "judgements:Q"),
                alt.Tooltip("score:Q", title="metric", format=".3~f"),
                alt.Tooltip("human:Q", title="people", format=".2~f"),
            ],
        )
        .add_params(chosen)
    )
    if len(names) <= _MOST_COLOURS:
        chart = chart.encode(color=categories("systems", names), shape=shapes("systems", names))
    if ringed:
        its = alt.when("datum.ringed")
        chart = chart.encode(
            stroke=its.then(alt.value(_RING)).otherwise(alt.value("transparent")),
            size=its.then(alt.value(200)).otherwise(alt.value(size)),
            opacity=its.then(alt.value(1)).otherwise(alt.value(opacity)),
        )
    finding = _finding(found, aspect, metric, coefficient)
    title = heading(f"{label} against people: {aspect}", caveat, finding)
    return chart.properties(title=title, width=WIDTH, height=320)


def histograms(
    found: Correlations, aspect: str, metrics: list[str], caveat: str = ""
) -> alt.FacetChart:
    """How the metrics and people spread their scores over each system's stories (AREL, Fig. 5)."""
    stories = found.stories[found.stories["aspect"] == aspect]
    panels = {metric_label(name): stories[stories["metric"] == name] for name in metrics}
    judged = stories.drop_duplicates(["item", "system"])
    panels["Share of votes won" if "system_a" in found.points else "Human score"] = judged.assign(
        score=judged["human"]
    )
    systems, bars = stories["system"].unique().tolist(), []
    in_rows = len(systems) > _MOST_BARS
    for panel, own in panels.items():
        if own.empty:
            continue
        low, high = own["score"].min(), own["score"].max()
        edges = np.linspace(low, high if high > low else low + 1, _BINS + 1).round(12)
        groups = own.groupby("system", sort=False)["score"]
        width = (edges[1] - edges[0]) * 0.9 / (1 if in_rows else groups.ngroups)
        for place, (system, scores) in enumerate(groups):
            share = np.histogram(scores.clip(edges[0], edges[-1]), edges)[0] / len(scores)
            start = edges[:-1] + (0 if in_rows else place * width)
            bar = {"panel": panel, "system": system, "share": share, "start": start}
            bars.append(pd.DataFrame(bar | {"end": start + width}))
    y_axis = alt.Axis(format="%", tickCount=2 if in_rows else 4)
    each = (
        alt.Chart(pd.concat(bars, ignore_index=True), width=200, height=40 if in_rows else 150)
        .mark_rect(color=BLUE)
        .encode(
            x=alt.X(
                "start:Q",
                title=None,
                axis=alt.Axis(grid=False, tickCount=5, labelPadding=2),
                scale=alt.Scale(zero=False, nice=False),
            ),
            x2="end:Q",
            y=alt.Y("share:Q", title=None if in_rows else "Share of stories", axis=y_axis),
            y2=alt.Y2Datum(0),
            tooltip=["system:N", alt.Tooltip("share:Q", format=".1%")],
        )
    )
    title = heading(f"Score distributions: {aspect}", caveat)
    if in_rows:
        names = alt.Header(labelAngle=0, labelAlign="left", labelLimit=200)
        row = alt.Row(
            "system:N", title="Share of each system's stories", header=names, sort=systems
        )
        column = alt.Column("panel:N", title=None, sort=list(panels))
        chart = each.facet(row=row, column=column, spacing={"row": 18, "column": 30})
    else:
        each = each.encode(color=categories("system", systems))
        chart = each.facet(
            alt.Facet("panel:N", title=None, sort=list(panels)), columns=3, spacing=30
        )
    faceted: alt.FacetChart = chart.resolve_scale(x="independent").properties(title=title)
    return faceted
