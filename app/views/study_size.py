"""The part of the New study form that sets when a study stops, and shows what it will cost."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

import streamlit as st

from storyjury.app.views.findings import show_sheet
from storyjury.app.views.markup import show_caption
from storyjury.db.errors import UserError
from storyjury.studies.analysis.planning import Assumptions, assumptions_of, plan
from storyjury.studies.design import Design, parse_design
from storyjury.studies.report.plans import plan_sheet
from storyjury.studies.schedule import MOST_LOOKS

_USUAL_LOOKS = 5


def size_and_cost(values: Mapping[str, Any]) -> dict[str, Any]:
    """Draw the fields for a design with these values, and return the settings that they add."""
    aspects = {name.strip(): question for name, question in dict(values["aspects"]).items()}
    fixed = {"looks": None, "deciding": None}
    try:
        design = parse_design({**values, **fixed, "name": "draft", "aspects": aspects})
    except UserError:
        return {}  # Creating the study says what is wrong.
    st.subheader("Size and cost", anchor=False)
    stopping = _stopping(design, values) if design.can_stop_early else None
    if not stopping or stopping["judgements"] == 1:  # The sequential design that can be planned.
        with suppress(UserError):  # One that is too small cannot.
            _cost(design, stopping["looks"] if stopping else None)
    return stopping or fixed


def _stopping(design: Design, values: Mapping[str, Any]) -> dict[str, Any] | None:
    label = "Stop each pair once it has a winner, with one annotator an item and two on a fifth"
    if not st.checkbox(label, bool(values.get("looks"))):
        return None
    left, right = st.columns([1, 3])
    looks = left.number_input("Looks", 2, MOST_LOOKS, values.get("looks") or _USUAL_LOOKS)
    known = list(design.aspects)
    chosen = [aspect for aspect in values.get("deciding") or known if aspect in known]
    deciding = right.multiselect("Aspects that a pair must win to stop", known, chosen)
    judgements = design.judgements if values.get("looks") else 1  # A file may have asked for more.
    return {"looks": looks, "deciding": deciding or None, "judgements": judgements}


def _cost(design: Design, looks: int | None) -> None:
    if (assumed := assumptions_of(design)) is None:
        return
    first, second, third = st.columns(3)
    if "preference" in assumed.idle:
        wanted = first.number_input("Difference to detect", 0.01, 10.0, assumed.difference)
        assumed = replace(assumed, difference=wanted)
    else:
        wanted = first.number_input("Preference to detect", 0.51, 0.9, assumed.preference)
        assumed = replace(assumed, preference=wanted)
    seconds = second.number_input("Seconds an item", 1, value=int(Assumptions.seconds))
    pay = third.number_input("Pay an hour", 0.0, value=float(Assumptions.hourly_pay), step=1.0)
    assumed = replace(assumed, seconds=seconds, hourly_pay=pay)
    plans = [plan(assumed, items=design.items)]
    if looks:
        plans.append(plan(assumed, items=design.items, looks=looks))
    show_sheet(plan_sheet(plans), downloads=False)
    needed = plan(assumed, looks=looks)
    show_caption(
        f"A power of 80% takes {needed.items:,} photo sequences{' with looks' * bool(looks)}. "
        "Costs include the checks and a panel's fee of a third. The command storyjury plan lists "
        "the other assumptions, and can measure them on a pilot."
    )
