"""Reads and stores a study's items: a sequence, and the stories compared on it."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import TypeVar

from sqlalchemy import ColumnElement, Connection, delete, insert, select

from storyjury.db.schema.corpus import sequences, stories, systems
from storyjury.db.schema.studies import candidates, items

T = TypeVar("T")
_FIELDS = ("sequence_id", "reference_id", "is_check", "quota", "aligned")


@dataclass(frozen=True, slots=True)
class Candidate:
    story_id: int | None
    system: str | None
    damaged: list[str] | None = None  # On a check, in place of a story.


@dataclass(frozen=True, slots=True)
class Item:
    sequence_id: int
    reference_id: int | None
    is_check: bool
    quota: int
    aligned: bool
    sequence: str  # The sequence's key.
    candidates: tuple[Candidate, ...]
    id: int = 0  # Set once stored.


def as_shown(places: Sequence[T], rotation: int) -> tuple[T, ...]:
    return (*places[rotation:], *places[:rotation])


def replace_items(connection: Connection, study_id: int, planned: Sequence[Item]) -> None:
    connection.execute(delete(items).where(items.c.study_id == study_id))
    ids = connection.scalars(
        insert(items).returning(items.c.id, sort_by_parameter_order=True),
        [{"study_id": study_id, **{f: getattr(item, f) for f in _FIELDS}} for item in planned],
    ).all()
    connection.execute(
        insert(candidates),
        [
            {"item_id": item_id, "place": place, "story_id": c.story_id, "damaged": c.damaged}
            for item_id, item in zip(ids, planned, strict=True)
            for place, c in enumerate(item.candidates)
        ],
    )


def load_items(
    connection: Connection, study_id: int, sequence_ids: Collection[int] | None = None
) -> list[Item]:
    wanted = items.c.study_id == study_id
    if sequence_ids is not None:
        wanted &= items.c.sequence_id.in_(sequence_ids)
    return _load(connection, wanted)


def get_item(connection: Connection, item_id: int) -> Item:
    return _load(connection, items.c.id == item_id)[0]


def _load(connection: Connection, wanted: ColumnElement[bool]) -> list[Item]:
    joined = candidates.join(items).outerjoin(stories, stories.c.id == candidates.c.story_id)
    candidates_of = defaultdict(list)
    for item_id, *fields in connection.execute(
        select(items.c.id, candidates.c.story_id, systems.c.name, candidates.c.damaged)
        .select_from(joined.outerjoin(systems))
        .where(wanted)
        .order_by(items.c.id, candidates.c.place)
    ):
        candidates_of[item_id].append(Candidate(*fields))
    rows = connection.execute(
        select(*items.c[_FIELDS], sequences.c.key.label("sequence"), items.c.id)
        .join(sequences)
        .where(wanted)
        .order_by(items.c.id)
    )
    return [Item(**row._asdict(), candidates=tuple(candidates_of[row.id])) for row in rows]
