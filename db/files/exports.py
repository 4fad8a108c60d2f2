"""Writes tables for spreadsheets and for LaTeX, so that users' text stays text in both."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path

from storyjury.db.characters import storable
from storyjury.db.files.atomic import write_text
from storyjury.db.files.formulas import neutralised

_NEEDS_QUOTES = re.compile(r'[,;"\t\r\n]')  # LibreOffice splits on all of these at once.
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
    lines = (",".join(map(_csv_cell, row)) or '""' for row in chain([header], rows))
    return "".join(f"{line}\r\n" for line in lines)


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    write_text(path, csv_text(header, rows))


def _csv_cell(value: object) -> str:
    if value is None or (isinstance(value, float) and value != value):
        return ""
    text = neutralised(storable(str(value)))
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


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
