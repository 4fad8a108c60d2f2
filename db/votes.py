"""Reads what annotators answered, and decides which answers count."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from string import ascii_lowercase
from typing import TYPE_CHECKING

from sqlalchemy import Connection, select

from storyjury.db.items import Candidate, Item, as_shown, load_items
from storyjury.db.schema.studies import annotators, assignments, studies, votes

if TYPE_CHECKING:
    import pandas as pd

TIE = "tie"
_VOTE_TYPES = {
    **{"item": "str", "sequence_id": "int64", "annotator": "str", "aspect": "str"},
    **{"system_a": "str", "system_b": "str", "story_a": "int64", "story_b": "int64"},
    **{"choice": "str", "seconds": "float64", "excluded": "bool", "surplus": "bool"},
    **{"systems": "object", "stories": "object", "chosen": "object", "judgement": "int64"},
}


@dataclass(frozen=True, slots=True)
class Judgement:
    """One annotator's answers on one item: a vote for each aspect."""

    id: int
    item: Item
    shown: tuple[Candidate, ...]
    sides: dict[str, int | None]  # Per aspect, the chosen position in `shown`. None is a tie.
    annotator: str
    batch: int
    position: int
    answered_at: datetime
    seconds: float
    comment: str | None
    passed: bool | None
    late: bool
    excluded: bool
    surplus: bool

    @property
    def counted(self) -> bool:
        return not (self.item.is_check or self.excluded or self.surplus)


def choice_letter(side: int | None) -> str:
    return TIE if side is None else ascii_lowercase[side]


def load_judgements(
    connection: Connection, study_id: int, sequence_ids: Collection[int] | None = None
) -> list[Judgement]:
    """Every judgement in order of arrival, checks included.

    An item's quota goes first to those made within their lease, then to late ones, each by
    arrival. The rest are surplus, as is one that came after both its lease and the study's close.
    The flag is derived rather than stored, so that undoing an exclusion restores every count.
    """
    wanted = annotators.c.study_id == study_id
    if sequence_ids is not None:
        wanted &= assignments.c.sequence_id.in_(sequence_ids)
    rows = connection.execute(
        select(assignments, *annotators.c["pseudonym", "exclusion"], *votes.c["aspect", "side"])
        .select_from(annotators.join(assignments).join(votes))
        .where(wanted)
        .order_by(assignments.c.answered_at, assignments.c.id, votes.c.aspect)
    ).all()
    items = {item.id: item for item in load_items(connection, study_id, sequence_ids)}
    closed_at = connection.scalar(select(studies.c.closed_at).where(studies.c.id == study_id))
    sides: dict[int, dict[str, int | None]] = defaultdict(dict)
    for row in rows:
        sides[row.id][row.aspect] = row.side
    answered = list({row.id: row for row in rows}.values())
    late = {row.id for row in answered if row.answered_at > row.lease_until}

    taken: Counter[int] = Counter()
    surplus = set()
    for row in sorted(answered, key=lambda row: row.id in late):
        if row.exclusion is not None or items[row.item_id].is_check:
            continue
        after_close = row.id in late and closed_at is not None and row.answered_at > closed_at
        if after_close or taken[row.item_id] >= items[row.item_id].quota:
            surplus.add(row.id)
        else:
            taken[row.item_id] += 1

    return [
        Judgement(
            id=row.id,
            item=items[row.item_id],
            shown=as_shown(items[row.item_id].candidates, row.rotation),
            sides=sides[row.id],
            annotator=row.pseudonym,
            batch=row.batch,
            position=row.position,
            answered_at=row.answered_at,
            seconds=row.seconds,
            comment=row.comment,
            passed=row.passed,
            late=row.id in late,
            excluded=row.exclusion is not None,
            surplus=row.id in surplus,
        )
        for row in answered
    ]


def load_votes(connection: Connection, study_id: int) -> "pd.DataFrame":
    """One row per vote, checks left out. Count the rows that are neither excluded nor surplus.

    `a` and `b` are the first and second story as shown, and `systems` and `stories` are all of
    them in that order. `choice` is a position's letter or "tie", and `chosen` its system or None.
    Votes given together on one screen share a `judgement`.
    """
    import pandas as pd  # The annotator's page does without it.

    rows = []
    for judged in load_judgements(connection, study_id):
        if judged.item.is_check:
            continue
        systems = tuple(candidate.system for candidate in judged.shown)
        stories = tuple(candidate.story_id for candidate in judged.shown)
        rows += [
            (
                *(judged.item.sequence, judged.item.sequence_id, judged.annotator, aspect),
                *(*systems[:2], *stories[:2]),
                *(choice_letter(side), judged.seconds, judged.excluded, judged.surplus),
                *(systems, stories, None if side is None else systems[side], judged.id),
            )
            for aspect, side in judged.sides.items()
        ]
    return pd.DataFrame(rows, columns=list(_VOTE_TYPES), dtype=object).astype(_VOTE_TYPES)
