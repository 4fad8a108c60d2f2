"""What the charts share. The colours are Okabe and Ito's, which colour-blind readers tell apart."""

import textwrap
from collections.abc import Sequence

import altair as alt

AnyChart = alt.Chart | alt.LayerChart | alt.FacetChart
BLUE, ORANGE, GREY = "#0072B2", "#E69F00", "#999999"
_CATEGORIES = [BLUE, ORANGE, "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#F0E442", GREY]
# One fewer than the colours, so that 56 names pass before a colour meets the same shape again.
_SHAPES = ["circle", "square", "triangle-up", "cross", "diamond", "triangle-right", "triangle-down"]
_QUIET = "#787878"  # Legible on a light page and on a dark one.
WIDTH = 400
_LEGEND_CHARACTERS = 70


def categories(field: str, names: Sequence[str]) -> alt.Color:
    return alt.Color(
        f"{field}:N",
        scale=alt.Scale(domain=list(names), range=_CATEGORIES),
        legend=legend(names),
    )


def shapes(field: str, names: Sequence[str]) -> alt.Shape:
    scale = alt.Scale(domain=list(names), range=_SHAPES)
    return alt.Shape(f"{field}:N", scale=scale, legend=legend(names))


def legend(names: Sequence[str], row_names: Sequence[str] = ()) -> alt.Legend:
    """With as many columns as fit under a chart, right of its `row_names`."""
    room = _LEGEND_CHARACTERS - max(map(len, row_names), default=0)
    columns = max(1, room // (max(map(len, names), default=0) + 3))
    return alt.Legend(title=None, orient="bottom", columns=columns, labelLimit=300)


def rows(field: str, names: Sequence[str]) -> alt.Y:
    axis = alt.Axis(
        labelLimit=300,
        labelOverlap=False,
        labelFlush=False,
        ticks=False,
        domain=False,
        labelPadding=6,
    )
    return alt.Y(f"{field}:N", scale=alt.Scale(domain=list(names)), title=None, axis=axis)


def heading(text: str, caveat: str, finding: str = "") -> alt.Title:
    """`caveat` stays with a figure wherever it goes, such as that its votes are simulated."""
    lines = [*textwrap.wrap(finding and f"{finding}.", 80), *textwrap.wrap(caveat, 60)]
    return alt.Title(
        text, subtitle=lines or alt.Undefined, anchor="start", offset=10, subtitleColor=_QUIET
    )
