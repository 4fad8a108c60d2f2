"""Writes tables for spreadsheets and for LaTeX, so that users' text stays text in both."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from storyjury.db.files.atomic import write_text

_FORMULA = re.compile(r"[\t\r]|\s*[=+@\uff1d\uff0b\uff0d\uff20-]")
_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?([eE][+-]?\d+)?")
_LATEX = str.maketrans(
    {
        **{sign: "\\" + sign for sign in "&%$#_{}"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        # After a row's closing \\, a bare bracket or star would be read as its argument.
        "[": "{[}",
        "]": "{]}",
        "*": "{*}",
    }
)


def csv_text(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """CSV whose text no spreadsheet runs as a formula. None and NaN are left blank."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(_csv_cell, header))
    writer.writerows(map(_csv_cell, row) for row in rows)
    return text.getvalue()


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    write_text(path, csv_text(header, rows))


def _csv_cell(value: object) -> object:
    if isinstance(value, str) and _FORMULA.match(value) and not _NUMBER.fullmatch(value):
        return "'" + value
    return None if isinstance(value, float) and value != value else value


def latex_escape(text: str) -> str:
    return "".join(c if c.isprintable() else " " for c in text).translate(_LATEX)


class Latex(str):
    """A cell that is LaTeX already, such as a bold number, and so is not escaped."""


def latex_table(
    header: Sequence[str],
    rows: Iterable[Sequence[object]],
    caption: str = "",
    label: str = "",
    text_columns: int = 1,
) -> str:
    """A booktabs table. The first `text_columns` are set left and the rest right."""

    def line(cells: Sequence[object]) -> str:
        escaped = (c if isinstance(c, Latex) else latex_escape(str(c)) for c in cells)
        return " & ".join(escaped) + r" \\"

    columns = "l" * text_columns + "r" * (len(header) - text_columns)
    lines = [r"\begin{table}[t]", r"\centering", r"\small", rf"\begin{{tabular}}{{{columns}}}"]
    lines += [r"\toprule", line(header), r"\midrule", *map(line, rows), r"\bottomrule"]
    lines.append(r"\end{tabular}")
    if caption:
        lines.append(rf"\caption{{{latex_escape(caption)}}}")
    if label:
        lines.append(rf"\label{{{re.sub(r'[^A-Za-z0-9:-]+', '-', label)}}}")
    return "\n".join([*lines, r"\end{table}", ""])
