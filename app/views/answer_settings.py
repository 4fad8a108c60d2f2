"""The fields of the New study form that belong to a way of answering."""

from collections.abc import Callable, Collection, Mapping
from typing import Any

import streamlit as st

from storyjury.studies.answers.choice import Choice
from storyjury.studies.answers.form import AnswerForm
from storyjury.studies.answers.scale import MOST_POINTS, Labels, Scale


def answer_settings(form: AnswerForm, aspects: Collection[str]) -> dict[str, object]:
    """Draw fields that hold the form's values, and return the design's settings from them."""
    return {key: _FIELDS[key](form, aspects) for key in form.settings}


def _ties(form: Choice, _aspects: Collection[str]) -> bool:
    return st.checkbox(f"Offer “{form.tie_label}” as an answer", form.ties)


def _points(form: Scale, _aspects: Collection[str]) -> int:
    return st.number_input("Points of the scale", 2, MOST_POINTS, form.points, width=200)


def _labels(form: Scale, aspects: Collection[str]) -> Labels:
    by_prefix = (
        {"": form.labels}
        if not isinstance(form.labels, Mapping)
        else {f"{aspect}: ": labels for aspect, labels in form.labels.items()}
    )
    typed = st.text_area(
        "Labels from worst to best, with `|` between: one for each point, or just the two ends",
        "\n".join(prefix + " | ".join(labels) for prefix, labels in by_prefix.items()),
        height=68,
        help="For one aspect alone, add a line such as `focus: Rambling | Focused`.",
    )
    shared, own = [], {}
    for line in filter(str.strip, typed.splitlines()):
        aspect, _, labels = line.partition(":")
        if aspect.strip() in aspects and labels:
            own[aspect.strip()] = labels.split("|")
        else:
            shared += line.split("|")
    return {aspect: own.get(aspect, shared) for aspect in aspects} if own else shared


_FIELDS: dict[str, Callable[[Any, Collection[str]], object]] = {
    "ties": _ties,
    "points": _points,
    "labels": _labels,
}
