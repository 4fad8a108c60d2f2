"""Finds the stored stories that the items of a table of scores stand for."""

from collections import defaultdict
from collections.abc import Mapping

from sqlalchemy import Connection, select

from storyjury.db.errors import unknown_name
from storyjury.db.files.cells import loose_key
from storyjury.db.schema.corpus import sequences, stories
from storyjury.db.systems import System

SEVERAL_CURE = (
    "Add a column `text` with each story, or give its own id as its item. A sequence's id will do "
    "for a system that tells it once, as `storyjury score --protocol sequence --per-story` writes."
)


def named_stories(
    connection: Connection, system: System, items: Mapping[str, str], kind: str | None = None
) -> dict[str, list[int] | None]:
    """By item, the ids of the story that it means and of its copies, or None if it may be several.

    `items` holds each one's text, if known, which chooses among the stories under one key. Keys
    are read in the way that fits most. A sequence often has the id of its first story, so a draw
    is not read as stories' ids.
    """
    keys = {"sequence": sequences.c.key, "album": stories.c.album, "story": stories.c.key}
    if kind is not None and kind not in keys:
        raise unknown_name("kind of key", kind, keys)
    query = select(stories.c.id, stories.c.text, *keys.values())
    query = query.select_from(stories.outerjoin(sequences)).where(stories.c.system_id == system.id)
    readings: dict[str, dict[str, list[int]]] = {name: defaultdict(list) for name in keys}
    told: dict[int, tuple[str, str | None]] = {}
    for story, text, *own in connection.execute(query):
        told[story] = text, own[0]
        for reading, key in zip(readings.values(), own, strict=True):
            if key is not None:
                reading[loose_key(key)].append(story)
    wanted = set(map(loose_key, items))
    reading = readings[kind or max(readings, key=lambda name: len(readings[name].keys() & wanted))]

    def meant(item: str, text: str) -> list[int] | None:
        found = reading.get(loose_key(item), [])
        if len(found) > 1 and text:
            found = [story for story in found if _letters(told[story][0]) == _letters(text)]
        return found if len({told[story] for story in found}) <= 1 else None

    return {item: meant(item, text) for item, text in items.items()}


def _letters(text: str) -> str:
    """The same for a story's prose and its tokens."""
    return "".join(filter(str.isalnum, text.casefold()))
