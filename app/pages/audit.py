"""Whether each metric prefers a person's story to a damaged one, on the data set at hand."""

import streamlit as st

from storyjury.app.jobs.work import start_audit
from storyjury.app.views.cards import chip
from storyjury.app.views.job_list import attempt, watch_jobs
from storyjury.app.views.markup import (
    Html,
    begin_page,
    joined,
    show,
    show_caption,
    show_next_step,
    table,
    tag,
)
from storyjury.app.views.notices import TEMPLATE, show_warning
from storyjury.app.views.picking import current_dataset, dataset_box, metrics_box, split_box
from storyjury.db.browse import systems_in_split
from storyjury.db.datasets import Dataset
from storyjury.db.files.exports import csv_text
from storyjury.db.metric_table import metric_label
from storyjury.db.systems import HUMAN
from storyjury.db.workspace import Workspace
from storyjury.engine.metrics.audit.record import Audit, AuditRow, latest_audit
from storyjury.engine.metrics.reports.tables import interval_text
from storyjury.engine.metrics.table import DEFAULT_METRICS


def render(workspace: Workspace) -> None:
    begin_page("Metric audit")
    if (dataset := current_dataset(workspace)) is None:
        return
    dataset_box(workspace, dataset)
    watch_jobs(workspace, "audit", dataset.name)
    if audit := latest_audit(workspace, dataset):
        _show_audit(audit)
        with st.expander("Audit again"):
            _form(workspace, dataset)
    else:
        show_next_step(
            f"{dataset.name} has not been audited. An audit scores its references as they are and "
            "after damage, and searches for a nonsense story that scores well. It shows which "
            "metrics can be fooled before you rely on them. Start one below, or run:",
            f"storyjury audit {dataset.name}",
        )
        _form(workspace, dataset)


def _form(workspace: Workspace, dataset: Dataset) -> None:
    with st.container(horizontal=True):
        split = split_box(workspace, dataset)
        with workspace.read() as connection:
            names = [system.name for system in systems_in_split(connection, dataset.id, split)]
        others = [name for name in names if name != HUMAN]
        beside = st.multiselect("Systems to score alongside", others, placeholder="None")
    metrics = metrics_box(DEFAULT_METRICS, "audit metrics")
    starting = st.button("Start the audit", type="primary", disabled=not metrics)
    if starting and attempt(lambda: start_audit(workspace, dataset.name, split, beside, metrics)):
        st.rerun()


def _show_audit(audit: Audit) -> None:
    if audit.template:
        show_warning(TEMPLATE)
    fooled = [metric_label(metric) for metric in audit.metrics if audit.fooled[metric]]
    verdict = f"{len(fooled)} of {len(audit.metrics)} metrics"
    show(
        tag("b", verdict),
        f" put damaged or nonsense stories at or above the real ones on the {audit.split} split.",
    )
    rows = (
        [row.label, f"{row.count:,}", *(_cell(audit, row, metric) for metric in audit.metrics)]
        for row in audit.rows
    )
    show(table(["Stories", "Count", *map(metric_label, audit.metrics)], rows))
    show_caption(
        "▲ At or above the first row. Small figures are 95% intervals. Every row is scored "
        f"against the same references. Signature: {audit.signature}"
    )
    for note in audit.notes:
        show_caption(note)
    st.download_button("CSV", _as_csv(audit), "audit.csv", "text/csv", on_click="ignore")
    st.subheader("What fools each metric", anchor=False)
    labels = {row.name: row.label.lower() for row in audit.rows}
    verdicts = (
        [
            metric_label(metric),
            joined([chip(labels[name], "bad") for name in names] or [chip("none", "good")], " "),
            audit.nonsense.get(metric, "-"),
        ]
        for metric, names in audit.fooled.items()
    )
    show(table(["Metric", "Fooled by", "The nonsense story found against it"], verdicts, 3))


def _cell(audit: Audit, row: AuditRow, metric: str) -> Html:
    if metric not in row.scores:
        return Html("-")
    value = f"{row.scores[metric]:.2f}"
    shown = tag("b.sj-fooled", f"▲ {value}") if row.name in audit.fooled[metric] else value
    return joined([shown, tag("small", interval_text(row.intervals.get(metric)))])


def _as_csv(audit: Audit) -> str:
    header = ["stories", "metric", "value", "low", "high", "count", "fooled", "signature"]
    rows = (
        [
            *(row.label, metric, value, *row.intervals.get(metric, (None, None)), row.count),
            *(row.name in audit.fooled.get(metric, ()), audit.signature),
        ]
        for row in audit.rows
        for metric, value in row.scores.items()
    )
    return csv_text(header, rows)
