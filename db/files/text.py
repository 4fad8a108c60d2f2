"""Reads a user's text file, however it was saved."""

import codecs
import json
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from storyjury.db.errors import UserError
from storyjury.db.limits import MAX_FILE_BYTES

# UTF-32 comes first: its little-endian mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    try:
        if path.stat().st_size > limit:
            raise UserError(f"{path} is larger than the limit of {limit >> 20:,} MB.")
        return path.read_bytes()
    except FileNotFoundError:
        raise UserError(f"{path} does not exist. Check the path.") from None
    except IsADirectoryError:
        raise UserError(f"{path} is a folder. Name a file in it.") from None
    except OSError as error:
        raise UserError(f"{path} cannot be read: {error.strerror}.") from None


def read_text(path: Path) -> str:
    """The file's text in NFC with `\\n` line ends, from UTF-8, UTF-16, UTF-32 or Windows-1252."""
    return decode_text(read_bytes(path), str(path))


def decode_text(raw: bytes, source: str) -> str:
    text = _decode(raw, source)
    if "\0" in text:
        raise UserError(f"{source} is not a text file. Save it as UTF-8 text.")
    text = text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", text)


def _decode(raw: bytes, source: str) -> str:
    encoding = next((name for mark, name in _MARKS if raw.startswith(mark)), None)
    head = raw[:400]
    if encoding is None and head.count(0) > len(head) / 4:
        encoding = "utf-16-le" if head[1::2].count(0) > head[::2].count(0) else "utf-16-be"
    try:
        return raw.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        if encoding is None and (western := _as_western(raw)) is not None:
            return western
        line = raw.count(b"\n", 0, error.start) + 1
        raise UserError(
            f"{source}, line {line}: the text is in an unknown encoding. Save the file as UTF-8."
        ) from None


def _as_western(raw: bytes) -> str | None:
    """Windows-1252 decodes almost anything, so accept it only for text that is mostly ASCII."""
    if len(raw.decode("ascii", "ignore")) < 0.85 * len(raw):
        return None
    if not raw.decode("utf-8", "ignore").isascii():
        return None  # Partly valid UTF-8: a damaged or mixed file, not a Windows one.
    try:
        return raw.decode("cp1252")
    except UnicodeDecodeError:
        return None


def read_json(path: Path) -> Any:
    return parse_json(read_text(path), str(path))


def parse_json(text: str, source: str, first_line: int = 1) -> Any:
    try:
        return json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        place = f"line {first_line + error.lineno - 1}, column {error.colno}"
        raise UserError(f"{source}, {place}: not valid JSON ({error.msg}).") from None
    except (RecursionError, ValueError):
        raise UserError(f"{source}: the JSON is nested too deeply or has a huge number.") from None


def read_json_lines(path: Path) -> Iterator[tuple[int, Any]]:
    """Each non-blank line's number and value."""
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if line.strip():
            yield number, parse_json(line, str(path), number)
