"""Sets files of scores beside a stored study, each score against the very story that was judged."""

from collections.abc import Sequence
from pathlib import Path

from sqlalchemy import Connection

from storyjury.db.errors import UserError, some_of
from storyjury.db.files.cells import Reading, label_key
from storyjury.db.files.layouts import Layout
from storyjury.db.files.scores import read_scores
from storyjury.db.story_keys import SEVERAL_CURE, named_stories
from storyjury.db.studies import IMPORTED
from storyjury.db.systems import get_system
from storyjury.db.workspace import Workspace
from storyjury.studies.analysis.evidence import Evidence


def add_score_files(
    workspace: Workspace, evidence: Evidence, paths: Sequence[Path], layout: Layout | None = None
) -> None:
    # An imported study knows its stories only by the items and systems of its own files.
    if not (paths and evidence.story_ids and evidence.study) or evidence.study.kind == IMPORTED:
        evidence.add_scores(paths, layout)
        return
    reading = read_scores(paths, None, layout)
    with workspace.read() as connection:
        _keep_judged(connection, evidence, evidence.study.dataset, reading)
    evidence.take_scores(reading, paths)


def _keep_judged(
    connection: Connection, evidence: Evidence, dataset: str | None, reading: Reading
) -> None:
    """Leave only the rows of judged stories, under the study's names for them."""
    judged = {story_id: story for story, story_id in evidence.story_ids.items()}
    systems = {label_key(system): system for _, system in evidence.story_ids}
    scores, places, doubts, spare = reading.table, {}, [], []
    if not any(label_key(name) in systems for name in scores["system"].unique()):
        raise UserError(
            f"No system in the scores ({some_of(scores['system'].unique(), 3)}) is among those "
            f"judged ({some_of(sorted(systems.values()), 3)}). Use the study's names."
        )
    for name, rows in scores.groupby("system"):
        items = {item: reading.texts.get((item, str(name)), "") for item in rows["item"]}
        named: dict[str, list[int] | None] = {item: [] for item in items}
        if system := systems.get(label_key(str(name))):
            named = named_stories(connection, get_system(connection, system, dataset), items)
        if several := [item for item, ids in named.items() if ids is None]:
            doubts.append(
                f"{name} has several stories for {len(several):,} items of the scores "
                f"({some_of(several, 3)}), so it is not known which was scored."
            )
        for row, (item, ids) in zip(rows.index, named.items(), strict=True):
            if story := next((judged[id_] for id_ in ids or () if id_ in judged), None):
                places[story] = row
            elif ids is not None:
                spare.append(f"{item!r} of {name!r}")
    if not places:
        unknown = (
            f"No item in the scores ({some_of(scores['item'].unique(), 3)}) names a story that was "
            f"judged ({some_of(dict.fromkeys(item for item, _ in evidence.story_ids), 3)})."
        )
        raise UserError(" ".join([*(doubts or [unknown]), SEVERAL_CURE]))
    reading.table = scores.loc[list(places.values())].assign(
        item=[item for item, _ in places], system=[system for _, system in places]
    )
    if doubts:
        reading.notes.append(" ".join([*doubts, "Those scores are left out.", SEVERAL_CURE]))
    if spare:
        examples = some_of(spare, 2)
        reading.notes.append(f"Scored stories that were not judged: {len(spare):,} ({examples}).")
