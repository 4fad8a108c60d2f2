"""Finds the stored stories that the items of a table of scores stand for."""

from collections import defaultdict
from collections.abc import Collection

from sqlalchemy import Connection, select

from storyjury.db.errors import unknown_name
from storyjury.db.schema.corpus import sequences, stories
from storyjury.db.systems import System

SEVERAL_CURE = (
    "Give each story's own id as its item, or its sequence's where the system tells that once, "
    "as `storyjury score --protocol sequence --per-story FILE.csv` does."
)


def named_stories(
    connection: Connection, system: System, items: Collection[str], kind: str | None = None
) -> dict[str, list[int]]:
    """By item, the ids of the system's stories that it may mean, under the reading that fits most.

    A sequence often has the id of its first story, so a draw is not read as stories' ids.
    """
    keys = {"sequence": sequences.c.key, "album": stories.c.album, "story": stories.c.key}
    if kind is not None and kind not in keys:
        raise unknown_name("kind of key", kind, keys)
    query = select(stories.c.id, *keys.values()).select_from(stories.outerjoin(sequences))
    readings: dict[str, dict[str, list[int]]] = {name: defaultdict(list) for name in keys}
    for story, *own in connection.execute(query.where(stories.c.system_id == system.id)):
        for reading, key in zip(readings.values(), own, strict=True):
            reading[key].append(story)
    kind = kind or max(readings, key=lambda name: len(readings[name].keys() & set(items)))
    return {item: readings[kind].get(item, []) for item in items}
