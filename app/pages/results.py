"""Who won a study, and how surely."""

from itertools import cycle

import streamlit as st

from storyjury.app.views.findings import choose, choose_study, show_chart, show_notes, show_sheet
from storyjury.db.workspace import Workspace
from storyjury.studies.analysis import analyse
from storyjury.studies.charts.results import result_charts
from storyjury.studies.report.sheets import LONG_SHEETS, Sheet, result_sheets


def render(workspace: Workspace) -> None:
    st.title("Results")
    if (evidence := choose_study(workspace)) is None:
        return
    results, caveat = analyse(evidence.judgements), " ".join(evidence.caveats)
    show_notes([*evidence.notes, *results.notes])
    if len(results.aspects):
        aspects = results.aspects["aspect"].tolist()
        aspect = choose("Aspect", aspects, "aspect") if len(aspects) > 1 else aspects[0]
        charts = result_charts(results, aspect, caveat)
        for column, (name, chart) in zip(cycle(st.columns(2, gap="large")), charts.items()):
            with column:
                show_chart(chart, name)
    for name, sheet in result_sheets(results, evidence.turing).items():
        if name in LONG_SHEETS:
            with st.expander(sheet.title):
                show_sheet(sheet, caveat)
        else:
            st.subheader(sheet.title, anchor=False)
            show_sheet(sheet, caveat)
    if evidence.invalid:
        with st.expander(f"Invalid answers, left out: {len(evidence.invalid):,}"):
            rows = [[r.file, str(r.row), r.column, r.value, r.problem] for r in evidence.invalid]
            header = ["File", "Row", "Column", "Value", "Problem"]
            show_sheet(Sheet("Invalid answers", "", header, rows, len(header)))
