"""What the results and correlation pages share: the study picker, tables, charts and notes."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial

import altair as alt
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from storyjury.app.views import address
from storyjury.app.views.markup import (
    begin_page,
    page_url,
    show,
    show_caption,
    show_next_step,
    table,
    tag,
)
from storyjury.app.views.notices import show_note, show_warning
from storyjury.db.files.latex import latex_table
from storyjury.db.studies import list_studies
from storyjury.db.workspace import Workspace
from storyjury.studies.analysis import load_study
from storyjury.studies.analysis.evidence import Evidence
from storyjury.studies.charts.export import chart_bytes
from storyjury.studies.report.sheets import LONG_SHEETS, Sheet


def begin_findings(title: str) -> DeltaGenerator:
    """Start a page, and return the row that holds its pickers."""
    begin_page(title)
    return st.container(horizontal=True, vertical_alignment="bottom")


def choose_aspect(aspects: Sequence[str]) -> str:
    return address.choose("Aspect", aspects, "aspect") if len(aspects) > 1 else aspects[0]


def choose_study(workspace: Workspace, pickers: DeltaGenerator) -> Evidence | None:
    """The chosen study, or None with a word on why there is nothing to show."""
    with workspace.read() as connection:
        studies = sorted(list_studies(connection), key=lambda study: study.simulated)
    if not studies:
        show_next_step(
            "There are no studies yet. Create one, or bring votes from another tool.",
            "storyjury analyse --votes votes.csv --store old-study",
            {"Create a study": "new_study"},
        )
        return None
    with pickers:
        name = address.choose("Study", [study.name for study in studies], "study", carried=True)
        st.button("Refresh", icon=":material/refresh:", help="Read the newest votes.")
    evidence = load_study(workspace, name)
    if evidence.caveats:
        show_warning(" ".join(evidence.caveats))
    if evidence.judgements.empty:
        links = {"This study's links": page_url("studies", study=name)}
        show_next_step("There are no votes yet. This page fills as people vote.", links=links)
        return None
    return evidence


def show_notes(notes: Sequence[str]) -> None:
    if notes:
        show_note("\n".join(f"\u2022 {note}" for note in notes) if notes[1:] else notes[0])


def show_sheets(sheets: Mapping[str, Sheet], caveat: str) -> None:
    for name, sheet in sheets.items():
        if name in LONG_SHEETS:
            with st.expander(sheet.title):
                show_sheet(sheet, caveat)
        else:
            st.subheader(sheet.title, anchor=False)
            show_sheet(sheet, caveat)


def show_sheet(sheet: Sheet, caveat: str = "", *, downloads: bool = True) -> None:
    cells = table(sheet.header, sheet.rows, sheet.text_columns)
    show(tag("div", cells, style="max-height: 48rem; overflow-y: auto"))
    if sheet.caption:
        show_caption(sheet.caption)
    if not downloads:
        return
    name = "-".join(sheet.title.lower().replace(",", "").split())
    caption = " ".join(filter(None, [f"{sheet.title}.", caveat, sheet.caption]))
    files = {
        "CSV": sheet.csv(caveat),
        "LaTeX": latex_table(sheet.header, sheet.rows, caption, f"tab:{name}", sheet.text_columns),
    }
    with st.container(horizontal=True):
        for (label, text), suffix in zip(files.items(), ("csv", "tex"), strict=True):
            _download(label, text, f"{name}.{suffix}")


def show_chart(chart: alt.LayerChart | alt.FacetChart, name: str, *, stretch: bool = True) -> None:
    st.altair_chart(chart, width="stretch" if stretch else "content")
    chart_downloads(chart, name)


def chart_downloads(chart: alt.TopLevelMixin, name: str) -> None:
    with st.container(horizontal=True):
        for form in ("svg", "pdf"):
            _download(form.upper(), partial(chart_bytes, chart, form), f"{name}.{form}")


def _download(label: str, data: str | Callable[[], bytes], file_name: str) -> None:
    """Under the study's name, since a paper's folder holds the files of several."""
    st.download_button(
        label,
        data,
        re.sub(r"[^\w.]+", "-", f"{address.read('study')}-{file_name}").strip("-."),
        key=f"download-{file_name}",
        on_click="ignore",
        type="tertiary",
        icon=":material/download:",
    )
