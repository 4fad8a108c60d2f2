"""Charts of who won."""

import altair as alt
import pandas as pd

from storyjury.studies.analysis.frames import PAIR
from storyjury.studies.analysis.results import Results
from storyjury.studies.charts.style import (
    BLUE,
    GREY,
    ORANGE,
    WIDTH,
    categories,
    heading,
    legend,
    rows,
    shapes,
)

_FEWEST_FOR_PERCENT = 10


def result_charts(
    results: Results, aspect: str, caveat: str = "", turing: bool = False
) -> dict[str, alt.LayerChart]:
    """Every chart that these results can fill, by name."""
    pairs, systems, shares, spread, by_length = (
        table[table["aspect"] == aspect] if len(table) else table
        for table in (
            results.pairs,
            results.systems,
            results.shares,
            results.distribution,
            results.by_length,
        )
    )
    charts = {}
    if len(shares):
        title = heading(f"Share of choices: {aspect}", caveat)
        charts["shares"] = _ranking(shares, "share", "Share of the times shown", title)
    if len(pairs) and results.answers == "votes":
        text = (
            "Turing test"
            if turing and len(results.aspects) == 1
            else f"Wins, ties and losses: {aspect}"
        )
        charts["outcomes"] = _outcomes(pairs, heading(text, caveat), turing)
    title = heading(f"Ranking: {aspect}", caveat)
    if "mean" in systems:
        charts["ranking"] = _ranking(systems, "mean", "Mean rating", title)
    elif len(systems) and systems["strength"].notna().any():
        charts["ranking"] = _ranking(systems, "strength", "Bradley-Terry strength", title)
    if len(spread):
        answer = "rating" if results.answers == "ratings" else "rank"
        title = heading(f"Distribution of {answer}s: {aspect}", caveat)
        charts["distribution"] = _distribution(spread, systems["system"].tolist(), answer, title)
    if len(pairs) and "difference" in pairs:
        title = heading(f"Differences: {aspect}", caveat, "Items' and annotators' effects removed")
        named = pairs.assign(system=pairs["system_a"] + " \u2212 " + pairs["system_b"])
        chart = _ranking(named, "difference", "Difference in rating", title)
        charts["differences"] = chart.properties(usermeta=_numbered(pairs, " \u2212 "))
    if len(by_length):
        charts["length"] = _by_length(by_length, heading(f"Votes by length: {aspect}", caveat))
    return charts


def _outcome_names(pairs: pd.DataFrame, turing: bool) -> dict[str, str]:
    if turing:
        return {"wins_a": "Taken for the person", "ties": "Unsure", "wins_b": "Found out"}
    a, b = ("First named", "Second named") if len(pairs) > 1 else pairs[PAIR].iloc[0]
    return {"wins_a": f"{a} wins", "ties": "Tie", "wins_b": f"{b} wins"}


def _outcomes(pairs: pd.DataFrame, title: alt.Title, turing: bool) -> alt.LayerChart:
    outcomes = _outcome_names(pairs, turing)
    names = pairs["system_a"] + " vs " + pairs["system_b"]
    parts, start = [], pairs["votes"] * 0.0
    for column, outcome in outcomes.items():
        share = pairs[column] / pairs["votes"]
        bar = {"pair": names, "outcome": outcome, "votes": pairs[column], "share": share}
        counts = pairs[column].astype(str) + " of " + pairs["votes"].astype(str)
        bar["label"] = share.map("{:.0%}".format).where(
            pairs["votes"] >= _FEWEST_FOR_PERCENT, counts
        )
        parts.append(pd.DataFrame(bar | {"start": start, "middle": start + share / 2}))
        start = start + share
    bars = pd.concat(parts, ignore_index=True).assign(end=lambda own: own["start"] + own["share"])
    base = alt.Chart(bars).encode(y=rows("pair", names.tolist()))
    labels = list(outcomes.values())
    colours = alt.Scale(domain=labels, range=["#56B4E9", "#CCCCCC", ORANGE])
    axis = alt.Axis(title="Share of votes", format="%", tickCount=4)
    chart = alt.LayerChart(
        layer=[
            base.mark_bar().encode(
                x=alt.X("start:Q", scale=alt.Scale(domain=[0, 1]), axis=axis),
                x2="end:Q",
                color=alt.Color("outcome:N", scale=colours, legend=legend(labels, names.tolist())),
                tooltip=["pair:N", "outcome:N", "votes:Q", alt.Tooltip("share:Q", format=".1%")],
            ),
            base.mark_text(color="black")
            .encode(x="middle:Q", text="label:N")
            .transform_filter("datum.share >= 0.07"),
        ]
    )
    brief = _numbered(pairs, " vs ")
    return chart.properties(title=title, width=WIDTH, height=alt.Step(30), usermeta=brief)


def _numbered(pairs: pd.DataFrame, between: str) -> dict[str, list[str]]:
    """The rows with a number for each system, for a column that their names would overfill."""
    numbers = {name: n for n, name in enumerate(pd.unique(pairs[PAIR].to_numpy().ravel()), 1)}
    return {
        "rows": [f"{numbers[a]}{between}{numbers[b]}" for a, b in pairs[PAIR].to_numpy()],
        "key": [f"{number}: {name}" for name, number in numbers.items()],
    }


def _ranking(systems: pd.DataFrame, value: str, label: str, title: alt.Title) -> alt.LayerChart:
    shown = systems[["system", value, "low", "high"]]
    base = alt.Chart(shown).encode(y=rows("system", shown["system"].tolist()))
    bounded = bool(shown["low"].notna().any())
    x = alt.X(
        f"{value}:Q",
        title=f"{label}, with 95% interval" if bounded else f"{label} (no interval)",
        scale=alt.Scale(zero=value != "mean", padding=12),
        axis=alt.Axis(grid=True, gridColor=GREY, gridOpacity=0.25, tickCount=5),
    )
    layers = [
        base.mark_circle(size=90, color=BLUE, opacity=1).encode(
            x=x, tooltip=["system:N", alt.Tooltip(f"{value}:Q", format=".3f")]
        )
    ]
    if bounded:
        layers.append(base.mark_rule(color=BLUE, strokeWidth=2).encode(x="low:Q", x2="high:Q"))
    if value == "difference":
        layers.append(_guide().encode(x=alt.datum(0)))
    step = alt.Step(30 if len(shown) <= 15 else 16)
    return alt.LayerChart(layer=layers).properties(title=title, width=WIDTH, height=step)


def _guide() -> alt.Chart:
    rule = alt.MarkDef(type="rule", color=GREY, strokeDash=[4, 3])
    return alt.Chart(pd.DataFrame({"once": [0]}), mark=rule)


def _distribution(
    table: pd.DataFrame, systems: list[str], answer: str, title: alt.Title
) -> alt.LayerChart:
    """The better answers are blue, whether those are high ratings or low ranks."""
    end = table.groupby("system")["share"].cumsum()
    bars = table.assign(
        start=end - table["share"], end=end, label=table["answer"].map("{:g}".format)
    )
    labels = bars.sort_values("answer")["label"].unique().tolist()
    colours = alt.Scale(domain=labels, scheme="blueorange", reverse=answer == "rating")
    axis = alt.Axis(title=f"Share of {answer}s", format="%", tickCount=4)
    key = legend(labels, systems)
    key.symbolStrokeWidth = 0.5  # The usual outline hides most of a swatch.
    layer = (
        alt.Chart(bars)
        .mark_bar(stroke=GREY, strokeWidth=0.5)
        .encode(
            x=alt.X("start:Q", scale=alt.Scale(domain=[0, 1]), axis=axis),
            x2="end:Q",
            y=rows("system", systems),
            color=alt.Color("label:O", scale=colours, legend=key),
            tooltip=[
                "system:N",
                alt.Tooltip("label:N", title=answer),
                "count:Q",
                alt.Tooltip("share:Q", format=".1%"),
            ],
        )
    )
    return alt.LayerChart(layer=[layer]).properties(title=title, width=WIDTH, height=alt.Step(30))


def _by_length(bins: pd.DataFrame, title: alt.Title) -> alt.LayerChart:
    bins = bins.assign(pair=bins["system_a"] + " vs " + bins["system_b"])
    names = bins["pair"].unique().tolist()
    first, second = ("first named", "second") if names[1:] else bins[PAIR].iloc[0]
    base = alt.Chart(bins).encode(
        x=alt.X(
            "length_difference:Q",
            title=f"Words: {first} less {second}",
            scale=alt.Scale(padding=12),
        ),
        y=alt.Y("preference:Q", title=f"Preference for {first}", scale=alt.Scale(domain=[0, 1])),
    )
    points = base.mark_point(filled=True, size=70, opacity=1).encode(
        color=categories("pair", names),
        shape=shapes("pair", names),
        tooltip=["pair:N", "votes:Q", alt.Tooltip("preference:Q", format=".3f")],
    )
    lines = base.mark_line(opacity=0.6).encode(color=categories("pair", names))
    guides = [_guide().encode(x=alt.datum(0)), _guide().encode(y=alt.datum(0.5))]
    chart = alt.LayerChart(layer=[*guides, lines, points])
    return chart.properties(title=title, width=WIDTH, height=320)
