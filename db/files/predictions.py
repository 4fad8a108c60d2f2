"""Reads a system's stories, in any of the forms that researchers exchange them in."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from storyjury.db.errors import UserError
from storyjury.db.files.keyed import (
    KEY_COLUMNS,
    JsonObject,
    as_key,
    as_story,
    listed,
    parse_keyed,
)
from storyjury.db.files.tables import Table

_TEXT_COLUMNS = (
    *("text", "story", "story_text_normalized", "story_text", "prediction", "predicted_story"),
    *("generated_story", "hypothesis", "hyp", "output", "caption", "sentences"),
)
_SYSTEM_COLUMNS = ("system", "sys", "model")


class Prediction(NamedTuple):
    key: str  # Of an album, a sequence or a story: the file does not say which.
    text: str
    photos: tuple[str, ...] | None = None  # Where the file names them, `key` is the album.
    sentences: list[str] | None = None  # Where the file lists them.
    system: str | None = None  # Where a table holds several systems.


def parse_predictions(raw: bytes, source: str) -> list[Prediction]:
    """The stories in the file's order, repeated keys included."""
    content = parse_keyed(raw, source, _TEXT_COLUMNS)
    if not isinstance(content, Table):
        return predictions_in(content, source)
    return _not_empty(_from_table(content), source)


def predictions_in(content: Mapping[Any, Any], source: str) -> list[Prediction]:
    """From `{key: story}`, `{key: [story]}` or the VIST challenge's object."""
    if "output_stories" in content:
        return _not_empty(_from_challenge(content["output_stories"], source), source)
    found = []
    for key, value in content.pairs if isinstance(content, JsonObject) else content.items():
        place = f"{source}, key {key}"
        if isinstance(value, list | tuple):
            if len(value) > 1:
                raise UserError(
                    f"{place}: expected one story, and found a list of {len(value):,}. "
                    "If those are its sentences, join them. If they are references, "
                    "the two files have changed places."
                )
            value = value[0] if value else ""
        found.append(Prediction(as_key(key, source), as_story(value, place)))
    return _not_empty(found, source)


def _not_empty(found: list[Prediction], source: str) -> list[Prediction]:
    if not found:
        raise UserError(f"{source} holds no stories.")
    return found


def _from_challenge(entries: object, source: str) -> list[Prediction]:
    if not isinstance(entries, list):
        raise UserError(f"{source}: output_stories must be a list.")
    found = []
    for number, entry in enumerate(entries, 1):
        place = f"{source}, story {number}"
        for name in ("album_id", "photo_sequence", "story_text_normalized"):
            if not isinstance(entry, dict) or name not in entry:
                raise UserError(f"{place}: {name} is missing.")
        text = as_story(entry["story_text_normalized"], place)
        photos = _photos(entry["photo_sequence"], place)
        found.append(Prediction(as_key(entry["album_id"], place), text, photos))
    return found


def _photos(ids: object, place: str) -> tuple[str, ...]:
    if not isinstance(ids, list):
        raise UserError(f"{place}: photo_sequence must be a list of photo ids.")
    return tuple(as_key(photo, place) for photo in ids)


def _from_table(table: Table) -> list[Prediction]:
    def optional(wanted: tuple[str, ...]) -> list[str]:
        return table.column(wanted) if table.find(wanted) else [""] * len(table.rows)

    systems, sequences = optional(_SYSTEM_COLUMNS), optional(("photo_sequence",))
    several = len(set(systems)) > 1
    by_sentence = table.find(_TEXT_COLUMNS) == table.find("sentences")
    by_album = table.find(KEY_COLUMNS) == table.find(("album_id", "album"))
    found = []
    cells = zip(table.ids(KEY_COLUMNS), table.column(_TEXT_COLUMNS), strict=True)
    for row, (key, text) in enumerate(cells):
        place, sentences = table.place(row), None
        if (parts := listed(text)) is not None:
            if len(parts) > 1 and not by_sentence:
                raise UserError(
                    f"{place}: expected one story, and found a list of {len(parts):,}. "
                    "If those are its sentences, name the column `sentences`."
                )
            parts = [as_story(part, place).strip() for part in parts]
            text, sentences = " ".join(parts), parts if by_sentence else None
        ids = listed(sequences[row]) if by_album else None
        if several and not systems[row]:
            raise UserError(f"{place}: the {table.find(_SYSTEM_COLUMNS)} is missing.")
        found.append(
            Prediction(
                as_key(key, place),
                as_story(text, place),
                None if ids is None else _photos(ids, place),
                sentences,
                systems[row] if several else None,
            )
        )
    return found
