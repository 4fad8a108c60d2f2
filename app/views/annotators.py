"""A study's annotators: how they did, whom to pay, and excluding or erasing them."""

import pandas as pd
import streamlit as st

from storyjury.app.views.markup import show, show_caption, table
from storyjury.db.studies import Study
from storyjury.db.workspace import Workspace
from storyjury.studies.export import payment_table
from storyjury.studies.moderation import beyond_erasing, erase, exclude, include
from storyjury.studies.status import AnnotatorStatus, StudyStatus
from storyjury.studies.summary import annotator_table

_ERASE = "Confirm erasing"


def annotators_panel(workspace: Workspace, study: Study, status: StudyStatus) -> None:
    if not status.annotators:
        st.write("Nobody has started yet. Share one of the links.")
        return
    header, rows = annotator_table(status)
    st.dataframe(pd.DataFrame(rows, columns=header), hide_index=True)
    payment, moderation = st.columns(2, gap="large")
    with payment:
        _payment(workspace, study, status)
    with moderation:
        _moderation(workspace, study, status)
    if status.comments:
        # A data frame would cut long comments, and offer them as a CSV file with formulas live.
        comments = [(c.annotator, c.item, c.text) for c in reversed(status.comments)]
        show(table(["annotator", "item", "comment, newest first"], comments, text_columns=3))


def _payment(workspace: Workspace, study: Study, status: StudyStatus) -> None:
    def contents() -> str:
        with workspace.read() as connection:
            return payment_table(connection, study).text("csv")

    groups = {"pay": "To pay: finished with no flag", "review": "To review: flagged or excluded"}
    for verdict, title in groups.items():
        names = [p.identity or p.code or "" for p in status.annotators if p.payment == verdict]
        st.markdown(f"**{title}** ({len(names):,})")
        if names:
            st.code(", ".join(names), language=None, wrap_lines=True)
    st.download_button("Payment table as CSV", contents, f"{study.name}-payments.csv", "text/csv")
    st.caption("It joins pseudonyms to real ids. Do not publish it.")


def _moderation(workspace: Workspace, study: Study, status: StudyStatus) -> None:
    people = {person.annotator: person for person in status.annotators}
    with st.form(f"moderation {study.id}", clear_on_submit=True, enter_to_submit=False):
        chosen = st.multiselect(
            "Annotators", list(people), format_func=lambda name: _described(people[name])
        )
        reason = st.text_input("Reason for excluding, for the report", "excluded on review")
        row = st.container(horizontal=True, vertical_alignment="center")
        excluding = row.form_submit_button("Exclude")
        including = row.form_submit_button("Include again")
        erasing = row.form_submit_button("Erase")
        confirmed = row.checkbox(_ERASE)
        show_caption(
            f"Erasing deletes a person's id, votes and comments. {beyond_erasing(workspace)}"
        )
    if not (excluding or including or erasing):
        return
    if not chosen:
        st.warning("Choose an annotator first.")
    elif erasing and not (confirmed and len(chosen) == 1):
        st.warning(f"Erasing cannot be undone. Choose one annotator and tick “{_ERASE}”.")
    elif excluding and not reason.strip():
        st.warning("An exclusion needs a reason.")
    else:
        if excluding:
            exclude(workspace, study, chosen, reason)
        elif including:
            include(workspace, study, chosen)
        else:
            erase(workspace, study, chosen[0])
        st.rerun()


def _described(person: AnnotatorStatus) -> str:
    return " · ".join(filter(None, [person.annotator, person.identity, *person.flags]))
