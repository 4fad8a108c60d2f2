"""Writes reproduced scores beside the papers' own."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from storyjury.db.files.atomic import json_bytes, write_files
from storyjury.db.files.latex import latex_table
from storyjury.db.metric_table import metric_label
from storyjury.engine.metrics.reports.board import TEMPLATE_NOTE
from storyjury.engine.metrics.reports.tables import (
    Sheet,
    as_csv,
    as_json,
    interval_text,
)
from storyjury.engine.metrics.scoring.results import Report, Result
from storyjury.engine.training.reproduce import PRINTED_METRICS, Entry


def paper_sheets(
    papers: Mapping[str, Sequence[Entry]], report: Report, prefix: str
) -> dict[str, Sheet]:
    results = {result.system: result for result in report.results}
    labels = [metric_label(metric) for metric in PRINTED_METRICS]
    first = report.results[0]
    notes = [
        f"Test split, {first.count:,} of {first.total:,} albums, with 95% intervals.",
        f"Signature: {first.signature}",
        "The paper's figures are for all of VIST with ResNet-152 features.",
        *[TEMPLATE_NOTE] * report.template,
    ]
    return {
        paper: Sheet(
            ["Recipe", *labels, "In the paper"],
            [_row(entry, results[f"{prefix}-{entry.label}"]) for entry in entries],
            notes,
        )
        for paper, entries in papers.items()
    }


def _row(entry: Entry, result: Result) -> list[str]:
    scores = [
        f"{result.scores[metric]:.1f} ({interval_text(result.intervals.get(metric))})"
        if metric in result.scores
        else "-"
        for metric in PRINTED_METRICS
    ]
    printed = " / ".join(f"{value:.1f}" for value in entry.printed) if entry.printed else "-"
    return [entry.label, *scores, printed]


def write_tables(folder: Path, sheets: Mapping[str, Sheet], report: Report) -> None:
    markdown, latex = [], []
    for paper, sheet in sheets.items():
        rows = [sheet.header, ["---"] * len(sheet.header), *sheet.rows]
        table = "\n".join(f"| {' | '.join(row)} |" for row in rows)
        markdown.append("\n\n".join([f"## {paper}", table, *sheet.notes]) + "\n")
        latex.append(latex_table(sheet.header, sheet.rows, " ".join([f"{paper}.", *sheet.notes])))
    files = {
        "tables.md": "\n".join(markdown).encode(),
        "tables.tex": "\n".join(latex).encode(),
        "scores.csv": as_csv(report).encode(),
        "scores.json": json_bytes(as_json(report)),
    }
    write_files(folder, files)
