"""The one reader of tables: CSV, TSV, JSON Lines and xlsx, as people really save them."""

import csv
import io
import json
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from storyjury.db.errors import UserError, some_of
from storyjury.db.files.text import decode_text, parse_json, read_bytes
from storyjury.db.limits import MAX_FILE_BYTES

# A column's name, or the several names it may go by.
Wanted = str | Sequence[str]
_Rows = list[tuple[int, list[str]]]

_SEPARATORS = "\t;,|"
_HEADER_WITHIN = 30
_RULE = re.compile(r"[-=_:]{3,}|```\w*")
_ROUNDED_ID = re.compile(r"\d([.,]\d+)?[eE]\+\d{2}")
_WHOLE_WITH_POINT = re.compile(r"\d+[.,]0")
_NEUTRALISED = re.compile(r"'[=+@-]")

csv.field_size_limit(MAX_FILE_BYTES)


def column_key(name: str) -> str:
    """What two spellings of one column's name share: `System A`, `system_a`, `systemA`."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold())


def restored_id(cell: str) -> str | None:
    """The id as it was before a spreadsheet held it, or None if it has been rounded for good."""
    if _ROUNDED_ID.fullmatch(cell):
        return None
    if _WHOLE_WITH_POINT.fullmatch(cell):
        return cell[:-2]
    return cell[1:] if _NEUTRALISED.match(cell) else cell


def rounded_id(place: str, what: str) -> UserError:
    return UserError(
        f"{place}: the {what} is a long id that a spreadsheet has turned into a rounded number, "
        "losing its last digits. Go back to the original file and import that column as text."
    )


def without_fences(text: str) -> str:
    """JSON that was copied out of a Markdown page, with its lines keeping their numbers."""
    return re.sub(r"(?m)^```\w*$", "", text) if re.match(r"\s*```\w*\s*[\[{]", text) else text


@dataclass(frozen=True)
class Table:
    """Cells are stripped text, and every row is as wide as the header."""

    source: str
    header: list[str]
    rows: list[list[str]]
    numbers: list[int]  # Each row's number in the file, as a spreadsheet would show it.

    def find(self, wanted: Wanted) -> str | None:
        """The header's own spelling of the first of these names that it has."""
        for name in _names(wanted):
            found = [own for own in self.header if own == name] or [
                own for own in self.header if own and column_key(own) == column_key(name)
            ]
            if len(found) > 1:
                raise UserError(f"{self.source} has two columns named {name!r}. Rename one.")
            if found:
                return found[0]
        return None

    def column(self, wanted: Wanted) -> list[str]:
        name = self.find(wanted)
        if name is None:
            raise _no_column(self.source, [wanted], self.header)
        position = self.header.index(name)
        return [row[position] for row in self.rows]

    def ids(self, wanted: Wanted) -> list[str]:
        """A column of identifiers, refused if a spreadsheet has rounded them."""
        cells = self.column(wanted)
        mended = {}
        for cell in dict.fromkeys(cells):
            if (restored := restored_id(cell)) is None:
                raise rounded_id(self.place(cells.index(cell)), f"{self.find(wanted)} {cell}")
            mended[cell] = restored
        return [mended[cell] for cell in cells]

    def place(self, index: int) -> str:
        return f"{self.source}, row {self.numbers[index]}"


def read_table(path: Path, required: Sequence[Wanted] = ()) -> Table:
    """Read a table. Its header is the first row that holds all the `required` columns."""
    return parse_table(read_bytes(path), str(path), required)


def parse_table(raw: bytes, source: str, required: Sequence[Wanted] = ()) -> Table:
    if raw.startswith(b"\xd0\xcf\x11\xe0"):
        raise UserError(f"{source} is an old or encrypted Excel file. Save it as xlsx or CSV.")
    if raw.startswith(b"PK\x03\x04"):
        sheets = _sheets(raw, source)
        rows = max(sheets, key=lambda sheet: _best_header(sheet, required)[0], default=[])
    else:
        text = without_fences(decode_text(raw, source))
        if re.match(r"\s*(\{|\[\s*[{\]])", text):
            rows = _json_rows(text, source)
        else:
            rows = _separated_rows(text, source, required)
    return _below_header(rows, source, required)


def _names(wanted: Wanted) -> Sequence[str]:
    return [wanted] if isinstance(wanted, str) else wanted


def _missing(cells: Sequence[str], required: Sequence[Wanted]) -> list[Wanted]:
    keys = set(map(column_key, cells))
    return [wanted for wanted in required if keys.isdisjoint(map(column_key, _names(wanted)))]


def _no_column(source: str, missing: Sequence[Wanted], header: Sequence[str]) -> UserError:
    names = some_of((repr(_names(wanted)[0]) for wanted in missing), 10)
    own = some_of((name[:40] for name in header if name), 50)
    return UserError(f"{source} has no column {names}. Its columns are: {own}.")


def _best_header(rows: _Rows, required: Sequence[Wanted]) -> tuple[tuple[int, int], int]:
    """The likeliest header: how good it is (required names, then width), and where it is."""
    top = [cells for _, cells in rows[:_HEADER_WITHIN]]
    if not top:
        return (-len(required), 0), 0
    widths = [sum(map(bool, cells)) for cells in top]
    found = [-len(_missing(cells, required)) for cells in top]
    if max(found) > -len(required):
        index = found.index(max(found))
    else:
        usual = sorted(widths)[len(widths) // 2]
        index = next(i for i, width in enumerate(widths) if width >= usual)
    return (found[index], widths[index]), index


def _below_header(rows: _Rows, source: str, required: Sequence[Wanted]) -> Table:
    if not rows:
        raise UserError(f"{source} is empty.")
    start = _best_header(rows, required)[1]
    header = rows[start][1]
    if missing := _missing(header, required):
        raise _no_column(source, missing, header)
    while not header[-1]:
        header.pop()
    width = len(header)
    table = Table(source, header, [], [])
    for number, cells in rows[start + 1 :]:
        if any(cells[width:]):
            raise UserError(
                f"{source}, row {number} has more cells than the header has names. "
                "Put quotes around a cell that holds the separator."
            )
        cells = cells[:width] + [""] * (width - len(cells))
        if cells != header:  # Files joined end to end repeat it.
            table.rows.append(cells)
            table.numbers.append(number)
    return table


def _filled(rows: Iterator[Sequence[str]]) -> Iterator[tuple[int, list[str]]]:
    for number, row in enumerate(rows, 1):
        cells = [cell.strip().strip("\ufeff\u200b") for cell in row]
        if any(cell and not _RULE.fullmatch(cell) for cell in cells):
            yield number, cells


def _separated_rows(text: str, source: str, required: Sequence[Wanted]) -> _Rows:
    def quality(separator: str) -> tuple[int, int]:
        reader = csv.reader(io.StringIO(text[:200_000]), delimiter=separator, skipinitialspace=True)
        return _best_header(list(islice(_filled(reader), _HEADER_WITHIN)), required)[0]

    if declared := re.match(r'"?sep=(.)"?\n', text):
        separator, text = declared[1], text[declared.end() - 1 :]
    else:
        separator = max(_SEPARATORS, key=quality)
    # The strict reader, which alone notices an unclosed quote, refuses spaces after a closed one.
    for attempt in (text, re.sub(rf'" +(?={re.escape(separator)}|\n|\Z)', '"', text)):
        reader = csv.reader(
            io.StringIO(attempt), delimiter=separator, skipinitialspace=True, strict=True
        )
        rows: _Rows = []
        try:
            rows.extend(_filled(reader))
        except csv.Error:
            continue
        return rows
    if separator == "\t":  # Most programs write tab-separated text without quoting it.
        return list(_filled(line.split("\t") for line in text.split("\n")))
    raise UserError(
        f"{source}, row {rows[-1][0] + 1 if rows else 1}: a quotation mark is not closed, or "
        'stands alone inside a quoted cell, where it must be written twice ("").'
    )


def _json_rows(text: str, source: str) -> _Rows:
    if text.lstrip().startswith("["):
        records = list(enumerate(parse_json(text, source), 1))
    else:
        lines = enumerate(text.split("\n"), 1)
        records = [(n, parse_json(line, source, n)) for n, line in lines if line.strip()]
    for number, record in records:
        if not isinstance(record, dict):
            raise UserError(f"{source}, row {number}: each row must be a JSON object.")
    keys = list(dict.fromkeys(key for _, record in records for key in record))
    if not any(key.strip() for key in keys):
        return []
    rows = [(n, [_as_text(record.get(key)) for key in keys]) for n, record in records]
    return [(0, [key.strip() for key in keys]), *(row for row in rows if any(row[1]))]


def _as_text(value: object) -> str:
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        return str(int(value))
    if isinstance(value, float) and value != value:
        return ""
    return "" if value is None else unicodedata.normalize("NFC", str(value)).strip()


def _sheet_cell(value: object) -> str:
    if isinstance(value, int | float) and abs(value) >= 1e15:
        return f"{value:.14E}"  # A sheet keeps 15 digits of a number, so this is no usable id.
    return _as_text(value)


def _sheets(raw: bytes, source: str) -> list[_Rows]:
    from openpyxl import load_workbook

    try:
        with zipfile.ZipFile(io.BytesIO(raw)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_FILE_BYTES:
                raise UserError(f"{source} unpacks to more than {MAX_FILE_BYTES >> 20:,} MB.")
        with warnings.catch_warnings(action="ignore"):
            book = load_workbook(io.BytesIO(raw), read_only=True, data_only=True)
            sheets = []
            for sheet in book.worksheets:
                sheet.reset_dimensions()  # Some writers misstate them.
                values = sheet.iter_rows(values_only=True)
                sheets.append(list(_filled([_sheet_cell(v) for v in row] for row in values)))
        return sheets
    except (zipfile.BadZipFile, KeyError, OSError, SyntaxError, TypeError, ValueError) as error:
        raise UserError(f"{source} is not a readable xlsx workbook. Save it as CSV.") from error
