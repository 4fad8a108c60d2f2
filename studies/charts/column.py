"""Refits a chart to one column of a paper, where its smallest text is still 7 points."""

import textwrap
from collections.abc import Iterator
from typing import Any

Spec = dict[str, Any]
_WIDTH = 320  # With its labels and without its padding. A column of 7.7 cm is 219 points.
_FONT, _LINE = 11, 12
_ROW_CHARACTERS, _LEGEND_CHARACTERS, _TITLE_CHARACTERS = 18, 46, 42
_MOST_ENTRIES = 10
_FONTS = {
    "axis": {"labelFontSize": _FONT, "titleFontSize": _FONT, "labelLineHeight": _LINE},
    "legend": {"labelFontSize": _FONT},
    "header": {"labelFontSize": _FONT},
    "text": {"fontSize": _FONT},
    "title": {"fontSize": _FONT + 1, "subtitleFontSize": _FONT},
}


def for_column(spec: Spec) -> Spec:
    """Changes this Vega-Lite specification, and returns it."""
    config = spec.setdefault("config", {})
    for part, sizes in _FONTS.items():
        config[part] = config.get(part, {}) | sizes
    if isinstance(title := spec.get("title"), dict):
        subtitle = " ".join(title.pop("subtitle", []))
        title |= {"text": _wrapped(title["text"], _TITLE_CHARACTERS), "frame": "bounds"}
        title |= {"subtitle": _wrapped(subtitle, _TITLE_CHARACTERS + 10)} if subtitle else {}
    if "facet" in spec:
        _fit_panels(spec)
    else:
        spec |= {"width": _WIDTH, "autosize": {"type": "fit-x", "contains": "content"}}
        if isinstance(spec.get("height"), int):
            spec["height"] = 200
    for encoding in _encodings(spec):
        _fit_axes(encoding, spec)
        _fit_legend(encoding, spec)
    return spec


def _fit_panels(spec: Spec) -> None:
    facet, panel = spec["facet"], spec["spec"]
    if "row" not in facet:
        spec |= {"columns": 1, "spacing": 8}
        panel |= {"width": _WIDTH - 60, "height": 70}
        return
    [data] = spec["datasets"].values()
    for side, characters in (("column", 10), ("row", _ROW_CHARACTERS - 4)):
        labels = list(dict.fromkeys(row[facet[side]["field"]] for row in data))
        lines = _lines_of(labels, characters, spec)
        facet[side]["header"] = facet[side].get("header", {}) | {"labelExpr": lines}
    spec["spacing"] = 12
    panel |= {"width": 50, "height": 40}
    panel["encoding"]["x"]["axis"]["tickCount"] = 2


def _encodings(spec: Spec) -> Iterator[Spec]:
    if "encoding" in spec:
        yield spec["encoding"]
    for part in [*spec.get("layer", ()), *([spec["spec"]] if "spec" in spec else ())]:
        yield from _encodings(part)


def _wrapped(text: str, characters: int) -> list[str]:
    return textwrap.wrap(text, characters) or [""]


def _lines_of(labels: list[str], characters: int, spec: Spec) -> str:
    """An expression for a label's lines. They go in as data, so no name is read as code."""
    parameters = spec.setdefault("params", [])
    value = {"labels": labels, "lines": [_wrapped(label, characters) for label in labels]}
    if not (name := next((own["name"] for own in parameters if own.get("value") == value), "")):
        parameters.append({"name": (name := f"wrapped{len(parameters)}"), "value": value})
    return f"{name}.lines[indexof({name}.labels, datum.value)]"


def _fit_axes(encoding: Spec, spec: Spec) -> None:
    for side, characters in (("x", 34), ("y", 32)):
        if isinstance(title := encoding.get(side, {}).get("title"), str):
            encoding[side]["title"] = _wrapped(title, characters)
    across, down = encoding.get("x", {}), encoding.get("y", {})
    if across.get("type") == "nominal":
        across["axis"] |= {"labelAngle": -90, "labelAlign": "left", "labelLimit": 130}
    if down.get("type") == "nominal" and isinstance(spec.get("height"), dict):
        labels = down["scale"]["domain"]
        lines = _lines_of(labels, _ROW_CHARACTERS, spec)
        down["axis"] |= {
            "labelExpr": lines,
            "labelOffset": {"expr": f"(1 - length({lines})) * {_LINE / 2}"},
        }
        tallest = max(len(_wrapped(label, _ROW_CHARACTERS)) for label in labels)
        spec["height"] = {"step": tallest * _LINE + 8}


def _fit_legend(encoding: Spec, spec: Spec) -> None:
    rowed = isinstance(spec.get("height"), dict)  # The legend then starts right of the names.
    room = _LEGEND_CHARACTERS - _ROW_CHARACTERS * rowed
    for channel in sorted({"color", "shape"} & encoding.keys()):
        if not (legend := encoding[channel].get("legend")):
            continue
        labels = encoding[channel]["scale"]["domain"]
        if len(labels) > _MOST_ENTRIES and max(map(len, labels)) > _FONT:
            # Nobody could match so many marks to a legend this small.
            encoding["detail"] = {"field": encoding.pop(channel)["field"]}
            continue
        legend |= {
            "columns": max(1, room // (max(map(len, labels)) + 5)),
            "labelLimit": _WIDTH,
            "labelExpr": _lines_of(labels, room, spec),
        }
