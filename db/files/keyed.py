"""What files of predictions and of references share: texts under keys, as JSON or as a table."""

import json
import re
import unicodedata
from typing import Any

from storyjury.db.errors import UserError
from storyjury.db.files.tables import (
    Table,
    column_key,
    parse_table,
    restored_id,
    rounded_id,
    without_fences,
)
from storyjury.db.files.text import decode_text, parse_json
from storyjury.db.limits import MAX_STORY_CHARACTERS

# Of several that a table has, the first is taken.
KEY_COLUMNS = (
    *("image_id", "story_id", "sequence_id", "seg_id", "album_id"),
    *("id", "key", "item", "sequence", "album"),
)
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_HEADER_WITHIN = 30


class JsonObject(dict[str, Any]):
    """Remembers a key that is given twice, where a plain dict keeps only the last value."""

    def __init__(self, pairs: list[tuple[str, Any]]) -> None:
        super().__init__(pairs)
        self.pairs = pairs


def parse_keyed(raw: bytes, source: str, text_columns: tuple[str, ...]) -> JsonObject | Table:
    """A JSON object as it stands, `key<TAB>text` lines as such an object, the rest as a table."""
    required = (("id", *KEY_COLUMNS), text_columns)  # A message names the first of each.
    if raw.startswith(_WORKBOOKS):
        return parse_table(raw, source, required)
    text = without_fences(decode_text(raw, source))
    if re.match(r"\s*\{", text) and not re.match(r"\s*\{.*\}\s*\n\s*\{", text):
        try:
            content: JsonObject = json.loads(text, strict=False, object_pairs_hook=JsonObject)
        except (ValueError, RecursionError):
            parse_json(text, source)  # It words the error.
            raise
        if not _has_columns(list(content), required):
            return content
        raw = f"[{text}]".encode()  # JSON Lines of one row.
    elif not re.match(r"\s*[\[{]", text):
        lines = [(n, line) for n, line in enumerate(text.split("\n"), 1) if line.strip()]
        top = [line for _, line in lines[:_HEADER_WITHIN]]
        headed = any(_has_columns(re.split("[\t;,|]", line), required) for line in top)
        if not headed and any("\t" in line for line in top):
            return _tabbed_lines(lines, source)
    return parse_table(raw, source, required)


def _has_columns(names: list[str], required: tuple[tuple[str, ...], ...]) -> bool:
    own = set(map(column_key, names[:200]))
    return all(not own.isdisjoint(map(column_key, wanted)) for wanted in required)


def _tabbed_lines(lines: list[tuple[int, str]], source: str) -> JsonObject:
    if all("\t" in line.partition("\t")[2].strip() for _, line in lines):
        raise UserError(
            f"{source} has more than two columns. Give it a header that names `id` and `text`."
        )
    pairs = []
    for number, line in lines:
        key, tab, text = line.partition("\t")
        if not key.strip() or (not tab and " " in key.strip()):
            raise UserError(
                f"{source}, line {number}: expected a key, a tab and a story. "
                "Keep each story on one line."
            )
        pairs.append((_unquoted(key), _unquoted(text)))
    return JsonObject(pairs)


def _unquoted(cell: str) -> str:
    """A spreadsheet puts quotes around some cells, and doubles those inside."""
    quoted = re.fullmatch(r'\s*"((?:[^"]|"")*+)"\s*', cell)
    return quoted[1].replace('""', '"') if quoted else cell


def listed(cell: str) -> list[Any] | None:
    """The list that a table's cell holds as JSON, if it does."""
    if not re.match(r'\[\s*["\]\d]', cell):
        return None
    try:
        values: list[Any] = json.loads(cell, strict=False)
    except (ValueError, RecursionError):
        return None
    return values


def as_key(value: object, place: str) -> str:
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        value = int(value)
    if isinstance(value, bool) or not (isinstance(value, str) or hasattr(value, "__index__")):
        raise UserError(f"{place}: an id must be text or a whole number, not {str(value)[:40]}.")
    if not (key := as_story(str(value), place).strip()):
        raise UserError(f"{place}: the id is missing.")
    if key.isalnum():
        return key
    if (restored := restored_id(key)) is None:
        raise rounded_id(place, f"key {key}")
    return restored


def as_story(value: object, place: str) -> str:
    """The text with its spaces as they are. JSON's null and pandas' NaN are an empty story."""
    if value is None or (isinstance(value, float) and value != value):
        return ""
    if not isinstance(value, str):
        raise UserError(f"{place}: a story must be text, not {str(value)[:40]}.")
    if len(value) > MAX_STORY_CHARACTERS:
        raise UserError(f"{place}: the text is over {MAX_STORY_CHARACTERS:,} characters long.")
    if value.isascii() and "\0" not in value:
        return value
    if _UNSTORABLE.search(value):
        raise UserError(f"{place}: the text holds a NUL or half of a surrogate pair. Remove it.")
    return unicodedata.normalize("NFC", value)
