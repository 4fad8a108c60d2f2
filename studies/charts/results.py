"""Charts of who won."""

import altair as alt
import pandas as pd

from storyjury.studies.analysis.frames import PAIR
from storyjury.studies.analysis.results import Results
from storyjury.studies.charts.style import BLUE, GREY, ORANGE, WIDTH, heading, legend, rows


def result_charts(
    results: Results, aspect: str, caveat: str = "", turing: bool = False
) -> dict[str, alt.LayerChart]:
    """Every chart that these results can fill, by name."""
    pairs, systems, shares = (
        table[table["aspect"] == aspect] if len(table) else table
        for table in (results.pairs, results.systems, results.shares)
    )
    charts = {}
    if len(shares):
        title = heading(f"Share of choices: {aspect}", caveat)
        charts["shares"] = _ranking(shares, "share", "Share of the times shown", title)
    if len(pairs):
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
            .encode(x="middle:Q", text=alt.Text("share:Q", format=".0%"))
            .transform_filter("datum.share >= 0.07"),
        ]
    )
    return chart.properties(title=title, width=WIDTH, height=alt.Step(30))


def _ranking(systems: pd.DataFrame, value: str, label: str, title: alt.Title) -> alt.LayerChart:
    shown = systems.sort_values(value, ascending=False)[["system", value, "low", "high"]]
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
    return alt.LayerChart(layer=layers).properties(title=title, width=WIDTH, height=alt.Step(30))
