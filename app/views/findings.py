"""What the results and correlation pages share: the study picker, tables, charts and notes."""

from collections.abc import Callable, Sequence
from functools import partial
from html import escape

import altair as alt
import streamlit as st

from storyjury.app.views.notices import show_note, show_warning
from storyjury.db.files.exports import csv_text, latex_table
from storyjury.db.studies import list_studies
from storyjury.db.workspace import Workspace
from storyjury.studies.analysis import load_study
from storyjury.studies.analysis.evidence import Evidence
from storyjury.studies.charts.export import chart_bytes
from storyjury.studies.report.sheets import Sheet

_TABLE_STYLE = """<style>
.sj-sheet { overflow: auto; max-height: 34rem; }
.sj-sheet table { border-collapse: collapse; font-size: .9rem; }
.sj-sheet th, .sj-sheet td { padding: .25rem .8rem; border-bottom: 1px solid #8884; }
.sj-sheet .name { text-align: left; }
.sj-sheet .figure { text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums; }
</style>"""


def choose(label: str, options: Sequence[str], parameter: str) -> str:
    """A choice that is kept in the address, so that a link or a refresh returns to it."""
    key = f"{parameter}:{hash(tuple(options))}"
    if key not in st.session_state and st.query_params.get(parameter) in options:
        st.session_state[key] = st.query_params[parameter]
    chosen = st.selectbox(label, options, key=key)
    st.query_params[parameter] = chosen
    return chosen


def choose_study(workspace: Workspace) -> Evidence | None:
    """The chosen study, or None with a word on why there is nothing to show."""
    with workspace.read() as connection:
        studies = sorted(list_studies(connection), key=lambda study: study.simulated)
    if not studies:
        show_note(
            "There are no studies yet. Make one under New study, or bring votes from elsewhere "
            "with: storyjury analyse --votes FILE --store NAME"
        )
        return None
    with st.container(horizontal=True, vertical_alignment="bottom"):
        evidence = load_study(workspace, choose("Study", [s.name for s in studies], "study"))
        st.button("Refresh", icon=":material/refresh:", help="Read the newest votes.")
    for caveat in evidence.caveats:
        show_warning(caveat)
    if evidence.judgements.empty:
        show_note("There are no votes yet. The Studies page has this study's links.")
        return None
    return evidence


def show_notes(notes: Sequence[str]) -> None:
    if notes:
        show_note("\n".join(notes))


def show_sheet(sheet: Sheet, caveat: str = "", *, downloads: bool = True) -> None:
    def line(tag: str, cells: Sequence[str]) -> str:
        kinds = ["name"] * sheet.text_columns + ["figure"] * len(cells)
        each = zip(kinds, cells, strict=False)
        return f"<tr>{''.join(f'<{tag} class={kind}>{escape(c)}</{tag}>' for kind, c in each)}</tr>"

    body = line("th", sheet.header) + "".join(line("td", row) for row in sheet.rows)
    st.html(f'{_TABLE_STYLE}<div class="sj-sheet"><table>{body}</table></div>')
    if sheet.caption:
        st.caption(sheet.caption)
    if not downloads:
        return
    name = "-".join(sheet.title.lower().replace(",", "").split())
    caption = " ".join(filter(None, [f"{sheet.title}.", caveat, sheet.caption]))
    extra = [caveat] if caveat else []
    files = {
        "CSV": csv_text(sheet.header + ["Caution"] * len(extra), [r + extra for r in sheet.rows]),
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
    st.download_button(
        label,
        data,
        file_name,
        key=f"download-{file_name}",
        on_click="ignore",
        type="tertiary",
        icon=":material/download:",
    )
