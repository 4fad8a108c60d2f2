"""Refits a chart to one column of a paper, where its smallest text is still 7 points."""

from collections.abc import Iterator, Sequence
from typing import Any

from storyjury.db.files.typesetting import ems, pieces

Spec = dict[str, Any]
_WIDTH = 320  # With its labels and without its padding. A column of 7.7 cm is 219 points.
_FONT, _LINE = 11, 12
_ROW_EMS, _LEGEND_EMS, _TITLE_EMS, _SUBTITLE_EMS = 10, 24, 23, 27
_MOST_ENTRIES = 10
_PANEL_LINES = 5
_TALLEST_ROWS = 640  # Which leaves a page room for a title, a legend and a caption.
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
        title |= {"text": _wrapped(title["text"], _TITLE_EMS), "frame": "bounds"}
        title |= {"subtitle": _wrapped(subtitle, _SUBTITLE_EMS)} if subtitle else {}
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
    _add_key(spec, [f"{facet['row']['title']}."])
    facet["row"]["title"] = None
    for side, room in (("column", 5), ("row", 7)):
        labels = facet[side]["sort"]
        texts = labels
        if side == "row" and max(len(_wrapped(label, room)) for label in labels) > _PANEL_LINES:
            texts = [str(number) for number, _ in enumerate(labels, 1)]
            _add_key(spec, [f"{n}: {label}" for n, label in zip(texts, labels, strict=True)])
        lines = _lines_of(labels, room, spec, texts)
        facet[side]["header"] = facet[side].get("header", {}) | {"labelExpr": lines}
    names = _FONT * max(ems(line) for text in texts for line in _wrapped(text, room))  # The rows'.
    spec["spacing"] = 12
    panel |= {"width": int((_WIDTH - 45 - names) / len(facet["column"]["sort"])) - 16, "height": 40}
    panel["encoding"]["x"]["axis"]["tickCount"] = 2


def _add_key(spec: Spec, entries: list[str]) -> None:
    lines = (line for entry in entries for line in _wrapped(entry, _SUBTITLE_EMS))
    spec["title"].setdefault("subtitle", []).extend(lines)


def _encodings(spec: Spec) -> Iterator[Spec]:
    if "encoding" in spec:
        yield spec["encoding"]
    for part in [*spec.get("layer", ()), *([spec["spec"]] if "spec" in spec else ())]:
        yield from _encodings(part)


def _wrapped(text: str, room: int) -> list[str]:
    """In lines of at most `room` ems."""
    lines = [""]
    for word in text.split():
        for place, piece in enumerate(pieces(word, room)):
            longer = lines[-1] + " " * bool(lines[-1] and not place) + piece
            lines[-1:] = [longer] if ems(longer) <= room else [lines[-1], piece]
    return lines


def _lines_of(labels: list[str], room: int, spec: Spec, texts: Sequence[str] = ()) -> str:
    """An expression for a label's lines. They go in as data, so no name is read as code."""
    parameters = spec.setdefault("params", [])
    value = {"labels": labels, "lines": [_wrapped(text, room) for text in texts or labels]}
    if not (name := next((own["name"] for own in parameters if own.get("value") == value), "")):
        parameters.append({"name": (name := f"wrapped{len(parameters)}"), "value": value})
    return f"{name}.lines[indexof({name}.labels, datum.value)]"


def _fit_axes(encoding: Spec, spec: Spec) -> None:
    for side, room in (("x", 15), ("y", 16)):
        if isinstance(title := encoding.get(side, {}).get("title"), str):
            encoding[side]["title"] = _wrapped(title, room)
    across, down = encoding.get("x", {}), encoding.get("y", {})
    if across.get("type") == "nominal":
        across["axis"] |= {"labelAngle": -90, "labelAlign": "left", "labelLimit": 130}
    if down.get("type") == "nominal" and isinstance(spec.get("height"), dict):
        labels = texts = down["scale"]["domain"]
        if _step(labels) * len(labels) > _TALLEST_ROWS and (brief := spec.get("usermeta")):
            texts = brief["rows"]
            _add_key(spec, brief["key"])
            spec["usermeta"] = brief | {"key": []}  # Each layer comes here.
        lines = _lines_of(labels, _ROW_EMS, spec, texts)
        down["axis"] |= {
            "labelExpr": lines,
            "labelOffset": {"expr": f"(1 - length({lines})) * {_LINE / 2}"},
        }
        spec["height"] = {"step": _step(texts)}


def _step(labels: list[str]) -> int:
    return max(len(_wrapped(label, _ROW_EMS)) for label in labels) * _LINE + 8


def _fit_legend(encoding: Spec, spec: Spec) -> None:
    rowed = isinstance(spec.get("height"), dict)  # The legend then starts right of the names.
    room = _LEGEND_EMS - _ROW_EMS * rowed
    for channel in sorted({"color", "shape"} & encoding.keys()):
        if not (legend := encoding[channel].get("legend")):
            continue
        labels = encoding[channel]["scale"]["domain"]
        if len(labels) > _MOST_ENTRIES and max(map(len, labels)) > _FONT:
            # Nobody could match so many marks to a legend this small.
            encoding["detail"] = {"field": encoding.pop(channel)["field"]}
            continue
        legend |= {
            "columns": max(1, int(room / (max(map(ems, labels)) + 2.5))),
            "labelLimit": _WIDTH,
            "labelExpr": _lines_of(labels, room, spec),
        }
