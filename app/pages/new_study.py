"""A form that designs a study."""

from contextlib import suppress
from typing import Any
from urllib.parse import quote

import streamlit as st

from storyjury.app.views.answer_settings import answer_settings
from storyjury.app.views.markup import begin_page, show_next_step
from storyjury.app.views.notices import TEMPLATE, show_note, show_warning
from storyjury.db.datasets import SPLITS, list_datasets
from storyjury.db.errors import UserError
from storyjury.db.systems import HUMAN, list_systems
from storyjury.db.workspace import Workspace
from storyjury.studies.creation import create_study, design_warnings, size_in_words
from storyjury.studies.design import Design, Panel, parse_design
from storyjury.studies.kinds import KINDS
from storyjury.studies.kinds.kind import Kind

_NUMBERS = {
    "items": "Photo sequences",
    "judgements": "Annotators an item",
    "batch_size": "Items a batch",
    "checks": "Checks a batch",
}
_FINER_NUMBERS = {
    "seed": "Seed of the sample",
    "lease_minutes": "Minutes idle before slots return",
    "failed_checks": "Failed checks that flag",
    "min_seconds": "Flag under this many seconds",
}
_CODES = {
    "completion_code": "Completion code (blank: made for you)",
    "no_consent_code": "Code for no consent",
    "failed_code": "Code for failed checks",
}


def render(workspace: Workspace) -> None:
    begin_page("New study")
    with workspace.read() as connection:
        datasets = {dataset.name: dataset for dataset in list_datasets(connection)}
        systems = list_systems(connection)
    if all(system.name == HUMAN for system in systems):
        show_next_step(
            "A study compares systems' stories, and there are none yet.",
            "storyjury data import NAME PATH\n" * (not datasets) + "storyjury generate RUN",
            {"Upload a system's stories": "upload"},
        )
        return

    summaries = [kind.summary for kind in KINDS.values()]
    kind = st.radio("Kind", list(KINDS), captions=summaries, horizontal=True)
    first, second, third = st.columns([2, 2, 3])
    values: dict[str, Any] = {"kind": kind}
    values["name"] = first.text_input(
        "Name", placeholder="arel-vs-xe", help="Annotators never see it."
    )
    dataset = values["dataset"] = second.selectbox("Data set", list(datasets))
    names = [system.name for system in systems if system.dataset == dataset]
    values["systems"] = third.multiselect("Systems", sorted(names, key=lambda name: name == HUMAN))
    if datasets[dataset].template:
        show_warning(TEMPLATE)
    if _pairs_can_differ(KINDS[kind], values["systems"]):
        wording = {"first": "The first system against each other one", "all": "All pairs"}
        values["compare"] = st.radio("Pairs", list(wording), format_func=wording.__getitem__)
    values |= _numbers(_NUMBERS)
    with st.expander("Questions, instructions and consent"):
        values |= _wording(KINDS[kind])
    with st.expander("Sampling and quality"):
        values |= _numbers(_FINER_NUMBERS)
        left, right = st.columns(2)
        values["split"] = left.selectbox("Split", SPLITS, SPLITS.index("test"))
        values["max_batches"] = right.number_input(
            "Most batches a person", 1, value=None, placeholder="No limit"
        )
        values["uniform_text"] = st.checkbox("Make case, spacing and placeholders alike", True)
    with st.expander("Prolific or another panel"):
        values["panel"] = _panel()
    overwrite = st.checkbox("Revise the study of this name, if there is one")
    if st.button("Create study", type="primary"):
        _create(workspace, values, overwrite)


def _pairs_can_differ(kind: Kind, systems: list[str]) -> bool:
    with suppress(UserError):  # Creating the study says what is wrong with the systems.
        return kind.comparisons(systems, "first") != kind.comparisons(systems, "all")
    return False


def _numbers(labels: dict[str, str]) -> dict[str, int]:
    return {
        key: column.number_input(label, 0, value=int(Design.model_fields[key].default))
        for column, (key, label) in zip(st.columns(len(labels)), labels.items(), strict=True)
    }


def _wording(kind: Kind) -> dict[str, Any]:
    lines = st.text_area(
        "Questions, one a line, as `aspect: question`",
        "\n".join(f"{aspect}: {question}" for aspect, question in kind.aspects.items()),
        height="content",
    )
    aspects = [line.partition(":")[::2] for line in lines.splitlines() if line.strip()]
    # What was typed outlives a change of kind. Another kind's own wording does not.
    if st.session_state.get("consent") in (None, *(other.consent for other in KINDS.values())):
        st.session_state["consent"] = kind.consent
    return {
        "aspects": aspects,
        **answer_settings(kind.form, [aspect.strip() for aspect, _ in aspects]),
        "instructions": st.text_area("Instructions", kind.instructions),
        "consent": st.text_area("Consent text", key="consent", height=200),
    }


def _panel() -> dict[str, str]:
    codes = zip(st.columns(len(_CODES)), _CODES.items(), strict=True)
    panel = {key: code for column, (key, label) in codes if (code := column.text_input(label))}
    left, right = st.columns([1, 2])
    panel["id_parameter"] = left.text_input("Parameter with the id", Panel().id_parameter)
    panel["return_url"] = right.text_input("Return address", Panel().return_url)
    return panel


def _create(workspace: Workspace, values: dict[str, Any], overwrite: bool) -> None:
    if not values["name"].strip() or not values["systems"]:
        raise UserError("Give the study a name and choose its systems.")
    aspects = {aspect.strip(): question.strip() for aspect, question in values["aspects"]}
    if len(aspects) < len(values["aspects"]) or not all(aspects.values()):
        raise UserError("Each question needs a line of its own, as: relevance: Which story…?")
    design = parse_design(values | {"aspects": aspects})
    try:
        study = create_study(workspace, design, overwrite=overwrite)
    except UserError as error:
        raise UserError(str(error).replace("pass --overwrite", "tick the box above")) from None
    st.success(f"The study is ready: {size_in_words(design)}")
    for warning in design_warnings(workspace, study):
        show_note(warning)
    row, name = st.container(horizontal=True), quote(study.name)
    row.link_button("Preview it", f"/annotate?preview={name}")
    row.link_button("Get its links", f"/studies?study={name}")
