"""Training curves, from runs' logs."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import groupby
from math import ceil, isfinite
from statistics import fmean
from typing import Any

import streamlit as st

from storyjury.engine.metrics.names import metric_label

Log = Sequence[Mapping[str, Any]]
_MOST_POINTS = 200
_PER_LINE = 3
_PLACE_KEYS = ("event", "stage", "step", "time")
_COLOURS = ["#3b82f6", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00"]


def curve_points(logs: Mapping[str, Log], event: str) -> dict[str, list[dict[str, Any]]]:
    """Per measure, its points. A long stage is averaged down to what a chart can show."""
    curves = defaultdict(list)
    for run, log in logs.items():
        entries = (entry for entry in log if entry["event"] == event)
        for stage, own in groupby(entries, lambda entry: entry["stage"]):
            series = defaultdict(list)
            for entry in own:
                for name, value in entry.items():
                    if name not in _PLACE_KEYS and isinstance(value, float) and isfinite(value):
                        series[name].append((entry["step"], value))
            for name, points in series.items():
                size = ceil(len(points) / _MOST_POINTS)
                for start in range(0, len(points), size):
                    steps, values = zip(*points[start : start + size], strict=True)
                    point = {"run": run, "stage": stage, "step": steps[-1], "value": fmean(values)}
                    curves[name].append(point)
    return dict(curves)


def show_curves(logs: Mapping[str, Log], event: str) -> None:
    curves = list(curve_points(logs, event).items())
    per_line = len(curves) if len(curves) == _PER_LINE + 1 else _PER_LINE
    for start in range(0, len(curves), per_line):
        for column, (name, points) in zip(st.columns(per_line), curves[start:], strict=False):
            label = metric_label(name).replace("_", " ")
            column.vega_lite_chart(points, _spec(label[0].upper() + label[1:], points, list(logs)))


def _spec(title: str, points: Sequence[Mapping[str, Any]], runs: list[str]) -> dict[str, Any]:
    """Written out, since checking it with Altair at every refresh costs more than the rest."""
    group = "run" if len(runs) > 1 else "stage"
    names = runs if len(runs) > 1 else list(dict.fromkeys(point["stage"] for point in points))
    legend = {"title": None, "orient": "bottom"} if len(names) > 1 else None
    return {
        "title": {"text": title, "fontSize": 13},
        "height": 200,
        "mark": {"type": "line", "point": len(points) < 30, "strokeWidth": 1.8},
        "encoding": {
            "x": {"field": "step", "type": "quantitative", "title": "Step"},
            "y": {
                "field": "value",
                "type": "quantitative",
                "title": None,
                "scale": {"zero": False},
            },
            "color": {
                "field": group,
                "scale": {"domain": names, "range": _COLOURS},
                "legend": legend,
            },
            "detail": {"field": "stage"},
            "tooltip": [
                *({"field": field} for field in ("run", "stage", "step")),
                {"field": "value", "type": "quantitative", "format": ".4~r"},
            ],
        },
    }
