"""Reads and stores metric scores and the metric audit."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

from sqlalchemy import Connection, delete, func, insert, select

from storyjury.db.schema.corpus import sequences, stories, systems
from storyjury.db.schema.scores import audits, story_scores, system_scores

if TYPE_CHECKING:
    from pandas import DataFrame

_IDS_PER_QUERY = 10_000  # Both databases limit a statement's parameters.


@dataclass(frozen=True, slots=True)
class SystemScore:
    metric: str
    signature: str
    value: float
    low: float | None
    high: float | None
    count: int
    total: int
    subset: str


@dataclass(frozen=True, slots=True)
class Coverage:
    """How much of one split a system has stories for."""

    system_id: int
    split: str
    stories: int
    albums: int
    sequences: int
    all_albums: int
    all_sequences: int


def load_story_scores(connection: Connection, story_ids: Collection[int]) -> "DataFrame":
    """Columns story_id, metric, signature and value."""
    from pandas import DataFrame  # Scoring itself starts faster without it.

    ids = sorted(set(map(int, story_ids)))
    query = select(story_scores).order_by(*story_scores.primary_key)
    rows = [
        tuple(row)
        for start in range(0, len(ids), _IDS_PER_QUERY)
        for row in connection.execute(
            query.where(story_scores.c.story_id.in_(ids[start : start + _IDS_PER_QUERY]))
        )
    ]
    frame = DataFrame(rows, columns=story_scores.c.keys())
    return frame.astype({"story_id": "int64", "value": "float64"})


def load_system_scores(connection: Connection, dataset_id: int) -> "DataFrame":
    """Columns system, kind, system_id, split, then the fields of `SystemScore`."""
    from pandas import DataFrame

    result = connection.execute(
        select(systems.c.name.label("system"), systems.c.kind, system_scores)
        .join(system_scores)
        .where(systems.c.dataset_id == dataset_id)
        .order_by(*system_scores.primary_key)
    )
    frame = DataFrame([tuple(row) for row in result], columns=list(result.keys()))
    return frame.astype(dict.fromkeys(("value", "low", "high"), "float64"))


def scored_metrics(connection: Connection, system_id: int, split: str, signature: str) -> set[str]:
    """The metrics for which this system's stories already have scores."""
    query = select(story_scores.c.metric).join(stories).distinct()
    query = query.where(stories.c.system_id == system_id, stories.c.split == split)
    return set(connection.scalars(query.where(story_scores.c.signature == signature)))


def store_story_scores(
    connection: Connection,
    system_id: int,
    split: str,
    metric: str,
    signature: str,
    values: Mapping[int, float],
) -> None:
    """Replace one metric's scores of a system's stories. `values` goes by story id."""
    own = select(stories.c.id).where(stories.c.system_id == system_id, stories.c.split == split)
    fixed = {"metric": metric, "signature": signature}
    connection.execute(
        delete(story_scores).where(story_scores.c.story_id.in_(own)).filter_by(**fixed)
    )
    if values:
        rows = [{"story_id": story_id, "value": value} for story_id, value in values.items()]
        connection.execute(insert(story_scores).values(fixed), rows)


def store_system_scores(
    connection: Connection, system_id: int, split: str, scores: Sequence[SystemScore]
) -> None:
    owner = {"system_id": system_id, "split": split}
    for score in scores:
        same = {"metric": score.metric, "signature": score.signature}
        connection.execute(delete(system_scores).filter_by(**owner, **same))
        connection.execute(insert(system_scores).values(owner | asdict(score)))


def lock_system(connection: Connection, system_id: int) -> None:
    """Make others who score this system wait until the transaction ends."""
    row = select(systems.c.id).where(systems.c.id == system_id)
    connection.execute(row.with_for_update(key_share=True))


def load_coverage(connection: Connection, dataset_id: int) -> list[Coverage]:
    sizes = (
        select(sequences.c.split, func.count(sequences.c.album.distinct()), func.count())
        .where(sequences.c.dataset_id == dataset_id)
        .group_by(sequences.c.split)
    )
    totals = {split: counts for split, *counts in connection.execute(sizes)}
    owner = (stories.c.system_id, stories.c.split)
    albums, told = (func.count(c.distinct()) for c in (stories.c.album, stories.c.sequence_id))
    query = select(*owner, func.count(), albums, told).join(systems).group_by(*owner)
    rows = connection.execute(query.where(systems.c.dataset_id == dataset_id).order_by(*owner))
    return [Coverage(*row, *totals[row.split]) for row in rows]


def store_audit(connection: Connection, dataset_id: int, record: dict[str, Any]) -> None:
    connection.execute(delete(audits).filter_by(dataset_id=dataset_id))
    connection.execute(insert(audits).values(dataset_id=dataset_id, record=record))


def load_audit(connection: Connection, dataset_id: int) -> dict[str, Any] | None:
    record: dict[str, Any] | None = connection.scalar(
        select(audits.c.record).filter_by(dataset_id=dataset_id)
    )
    return record
