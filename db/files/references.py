"""Reads reference stories that are grouped under keys."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from storyjury.db.errors import UserError
from storyjury.db.files.keyed import (
    KEY_COLUMNS,
    JsonObject,
    as_key,
    as_story,
    listed,
    parse_keyed,
)
from storyjury.db.files.tables import Table, column_key

_TEXT_COLUMNS = (
    *("references", "refs", "reference", "ref", "reference1", "ref1", "stories"),
    *("text", "story", "caption", "sentences"),
)
_NUMBERED = re.compile(r"ref(erence)?\d+")


def parse_references(raw: bytes, source: str) -> list[tuple[str, str]] | None:
    """Each reference's key and text, or None for a VIST story file, which has its own reader."""
    content = parse_keyed(raw, source, _TEXT_COLUMNS)
    if isinstance(content, Table):
        return _not_empty(list(_from_table(content)), source)
    annotations = content.get("annotations")
    if isinstance(annotations, list) and annotations:
        first = annotations[0]
        if isinstance(first, list) or (isinstance(first, dict) and "story_id" in first):
            return None
    return references_in(content, source)


def references_in(content: Mapping[Any, Any], source: str) -> list[tuple[str, str]]:
    """From `{key: [stories]}` or COCO's annotations."""
    if "output_stories" in content:
        raise UserError(f"{source} holds a system's stories for the challenge, not references.")
    if isinstance(content.get("annotations"), list):
        return _not_empty(list(_from_coco(content["annotations"], source)), source)
    found = []
    for key, value in content.pairs if isinstance(content, JsonObject) else content.items():
        name, place = as_key(key, source), f"{source}, key {key}"
        texts = value if isinstance(value, list | tuple) else [value]
        found += [(name, as_story(text, place)) for text in texts if text is not None]
    return _not_empty(found, source)


def _not_empty(found: list[tuple[str, str]], source: str) -> list[tuple[str, str]]:
    if not any(text.strip() for _, text in found):
        raise UserError(f"{source} holds no references.")
    return found


def _from_coco(annotations: list[Any], source: str) -> Iterator[tuple[str, str]]:
    for number, entry in enumerate(annotations, 1):
        place = f"{source}, annotation {number}"
        if not isinstance(entry, dict) or not {"image_id", "caption"} <= entry.keys():
            raise UserError(f"{place}: expected an object with image_id and caption.")
        yield as_key(entry["image_id"], place), as_story(entry["caption"], place)


def _from_table(table: Table) -> Iterator[tuple[str, str]]:
    by_sentence = table.find(_TEXT_COLUMNS) == table.find("sentences")
    numbered = [name for name in table.header if _NUMBERED.fullmatch(column_key(name))]
    columns = list(map(table.column, numbered)) or [table.column(_TEXT_COLUMNS)]
    for row, (key, *cells) in enumerate(zip(table.ids(KEY_COLUMNS), *columns, strict=True)):
        place = table.place(row)
        parts = list(filter(None, cells)) if numbered else listed(cells[0])
        texts = [as_story(text, place) for text in (cells if parts is None else parts)]
        for text in [" ".join(texts)] if by_sentence else texts:
            yield as_key(key, place), text
