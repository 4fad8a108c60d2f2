"""Writes a study's report: a page, LaTeX tables, figures, the votes and a methods section."""

import json
import re
from base64 import b64encode
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path

import altair as alt
import pandas as pd
from jinja2 import Environment, StrictUndefined

from storyjury.db.errors import UserError
from storyjury.db.files.atomic import json_bytes, write_files, write_json
from storyjury.db.files.exports import csv_text
from storyjury.db.files.latex import latex_escape, latex_table
from storyjury.db.files.text import read_json
from storyjury.db.studies import IMPORTED, get_study
from storyjury.db.workspace import Workspace
from storyjury.studies.analysis import load_study
from storyjury.studies.analysis.correlation import Correlations
from storyjury.studies.analysis.frames import answers_of
from storyjury.studies.analysis.judge_check import check_evidence
from storyjury.studies.analysis.results import Results
from storyjury.studies.charts.export import chart_bytes
from storyjury.studies.charts.metrics import featured, heat_map, histograms, scatter
from storyjury.studies.charts.results import result_charts
from storyjury.studies.export import export_table
from storyjury.studies.judges.export import reply_table
from storyjury.studies.methods import describe_study
from storyjury.studies.report.judge_sheets import (
    judge_methods,
    judge_notes,
    judge_sheets,
    judge_verdicts,
)
from storyjury.studies.report.methods import methods_section
from storyjury.studies.report.sheets import LONG_SHEETS, Sheet, correlation_sheets, result_sheets
from storyjury.studies.report.verdicts import verdicts

FORMAT = 1
_MANIFEST = "contents.json"


@dataclass(frozen=True)
class _Part:
    title: str
    notes: list[str]
    sheets: dict[str, Sheet]
    charts: dict[str, alt.TopLevelMixin]


def write_report(
    workspace: Workspace,
    name: str,
    out: Path,
    seed: int = 0,
    progress: Callable[[int, int], None] | None = None,
) -> Path:
    """Write the report into the folder `out`, and return the path of its page."""
    earlier = _earlier_files(out)
    evidence = load_study(workspace, name)
    with workspace.read() as connection:
        study = get_study(connection, name)
        if study.kind == IMPORTED:
            labels = {"simulated": study.simulated, "template_references": evidence.template}
            facts, votes = None, evidence.judgements.assign(**labels)
        else:
            facts, exported = describe_study(connection, study), export_table(connection, study)
            # What annotators typed may identify them, and a report is for publishing.
            votes = pd.DataFrame(exported.rows, columns=exported.header, dtype=object)
            votes = votes.drop(columns="comment")
    results = evidence.results()
    judges, check = evidence.judges, check_evidence(evidence)
    found = evidence.correlations(seed=seed)
    caveat = " ".join(evidence.caveats)
    parts = [
        _Part(
            "Results",
            [*verdicts(results, evidence.turing), *evidence.notes, *results.notes],
            result_sheets(results, evidence.turing),
            _result_figures(results, caveat, evidence.turing),
        ),
        _Part(
            "Metrics against people",
            [*evidence.score_notes, *found.notes],
            correlation_sheets(found),
            _metric_figures(found, caveat),
        ),
    ]
    methods = methods_section(evidence, facts, found)
    if judges.records:
        notes = [*judge_verdicts(check, judges), *judge_notes(check, judges)]
        parts.append(_Part("Model judges against people", notes, judge_sheets(check, judges), {}))
        methods["Model judges"] = judge_methods(check, judges)

    figures, images = {}, {}
    charts = {key: chart for part in parts for key, chart in part.charts.items()}
    for done, (key, chart) in enumerate(charts.items(), 1):
        figures[f"figures/{key}.svg"] = svg = chart_bytes(chart, "svg")
        figures[f"figures/{key}.pdf"] = chart_bytes(chart, "pdf")
        images[key] = b64encode(svg).decode()
        if progress:
            progress(done, len(charts))
    numbers = {
        **{"format": FORMAT, "study": name, "simulated": study.simulated},
        **{"caveats": evidence.caveats, "signatures": evidence.signatures},
        **{"analyse": results.to_dict(), "correlate": found.to_dict()},
        "judge_check": check.to_dict() | judges.to_dict() if judges.records else None,
        "invalid": [asdict(row) for row in evidence.invalid],
    }
    texts = {
        "report.html": _page(
            name=name, caveats=evidence.caveats, parts=parts, images=images, methods=methods
        ),
        "methods.txt": "".join(f"{head}. {text}\n\n" for head, text in methods.items()),
        "methods.tex": "".join(
            f"\\paragraph{{{head}}} {_latex_prose(text)}\n\n" for head, text in methods.items()
        ),
        f"{answers_of(votes)}.csv": _csv(votes),
        "results.json": json.dumps(numbers, indent=2, allow_nan=False) + "\n",
    }
    if len(evidence.scores):
        texts["scores.csv"] = _csv(evidence.scores)
    if judges.records:
        texts["judges.csv"] = reply_table(study, judges.replies).text("csv")
    for key, sheet in (entry for part in parts for entry in part.sheets.items()):
        caption = f"{sheet.title}. {caveat} {sheet.caption}".replace("  ", " ")
        texts[f"tables/{key}.tex"] = latex_table(
            sheet.header, sheet.rows, caption, f"tab:{name}-{key}", sheet.text_columns
        )
    _replace_files(out, figures | {path: text.encode() for path, text in texts.items()}, earlier)
    return out / "report.html"


def _page(**values: object) -> str:
    source = Path(__file__).with_name("page.html.jinja").read_text(encoding="utf-8")
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    return environment.from_string(source).render(long_sheets=LONG_SHEETS, **values)


def _latex_prose(text: str) -> str:
    return re.sub(r'(^|(?<=\s))"', "``", latex_escape(text)).replace('"', "''")


def _csv(table: pd.DataFrame) -> str:
    return csv_text(list(table.columns), table.itertuples(index=False))


def _add(charts: dict[str, alt.TopLevelMixin], name: str, chart: alt.TopLevelMixin) -> None:
    """Under a name that is safe for a file, and that no other figure has."""
    key = re.sub(r"[^a-z0-9]+", "-", name.lower())[:80].strip("-")
    while key in charts:
        key += "-again"
    charts[key] = chart


def _result_figures(results: Results, caveat: str, turing: bool) -> dict[str, alt.TopLevelMixin]:
    charts: dict[str, alt.TopLevelMixin] = {}
    for aspect in results.aspects.get("aspect", ()):
        for name, chart in result_charts(results, aspect, caveat, turing).items():
            _add(charts, f"{name}-{aspect}", chart)
    return charts


def _metric_figures(found: Correlations, caveat: str) -> dict[str, alt.TopLevelMixin]:
    if found.points.empty:
        return {}
    charts: dict[str, alt.TopLevelMixin] = {"heat-map": heat_map(found, "pearson", caveat)}
    for aspect, points in found.points.groupby("aspect"):
        metrics = featured(points["metric"].unique().tolist())
        for metric in metrics:
            _add(charts, f"scatter-{aspect}-{metric}", scatter(found, str(aspect), metric, caveat))
        _add(charts, f"histograms-{aspect}", histograms(found, str(aspect), metrics, caveat))
    return charts


def _earlier_files(out: Path) -> set[str]:
    """What an earlier report wrote there, which is all that this one may replace."""
    if out.exists() and not out.is_dir():
        raise UserError(f"{out} is a file. Name a folder for the report.")
    if not (out / _MANIFEST).exists():
        return set()
    manifest = read_json(out / _MANIFEST)
    if not isinstance(manifest, dict) or not isinstance(manifest.get("storyjury_report"), int):
        raise UserError(f"{out / _MANIFEST} is not a report's. Choose another folder.")
    if manifest["storyjury_report"] > FORMAT:
        raise UserError(f"The report in {out} is from a newer Storyjury. Choose another folder.")
    own = r"((figures|tables)/)?[a-z0-9-]+\.[a-z]+"
    return {name for name in map(str, manifest.get("files", ())) if re.fullmatch(own, name)}


def _replace_files(out: Path, files: dict[str, bytes], earlier: set[str]) -> None:
    for name in files.keys() - earlier:
        if (out / name).exists():
            raise UserError(f"{out / name} exists and is not a report's. Choose another folder.")
    # Listed before they are written, so that an interrupted run can simply be repeated.
    listed = json_bytes({"storyjury_report": FORMAT, "files": sorted({*files, *earlier})})
    write_files(out, {_MANIFEST: listed, **files})
    for name in earlier - files.keys():
        (out / name).unlink(missing_ok=True)
    write_json(out / _MANIFEST, {"storyjury_report": FORMAT, "files": sorted(files)})
