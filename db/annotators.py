"""Reads and stores the annotators of a study."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from sqlalchemy import Connection, bindparam, delete, func, insert, select, update

from storyjury.db.schema.studies import annotators
from storyjury.db.workspace import Workspace

Source = Literal["personal", "open", "panel", "simulated"]


@dataclass(frozen=True, slots=True)
class Annotator:
    id: int
    study_id: int
    pseudonym: str
    source: Source
    identity: str
    details: dict[str, str]
    consented_at: datetime | None
    exclusion: str | None
    cut_short: bool | None
    questionnaire: list[str] | None


_OF_STUDY = select(annotators).filter_by(study_id=bindparam("study_id")).order_by(annotators.c.id)
_BY_PSEUDONYM = _OF_STUDY.filter_by(pseudonym=bindparam("pseudonym"))
_BY_IDENTITY = _OF_STUDY.filter_by(source=bindparam("source"), identity=bindparam("identity"))
_BY_PANEL_ID = _OF_STUDY.filter_by(source="panel").where(
    func.lower(annotators.c.identity) == func.lower(bindparam("identity"))
)


def list_annotators(connection: Connection, study_id: int) -> list[Annotator]:
    return [Annotator(*row) for row in connection.execute(_OF_STUDY, {"study_id": study_id})]


def find_annotator(connection: Connection, study_id: int, **equal: str) -> Annotator | None:
    """By `pseudonym`, or by `source` and `identity`. A panel's id may be in any case."""
    query = _BY_PSEUDONYM if "pseudonym" in equal else _BY_IDENTITY
    row = connection.execute(query, {"study_id": study_id, **equal}).first()
    if row is None and equal.get("source") == "panel":  # Only then, since it can use no index.
        row = connection.execute(_BY_PANEL_ID, {"study_id": study_id, **equal}).first()
    return None if row is None else Annotator(*row)


def insert_annotator(
    connection: Connection,
    study_id: int,
    source: Source,
    identity: str,
    details: Mapping[str, str] | None = None,
) -> Annotator:
    pseudonym = identity if source == "simulated" else f"p{secrets.token_hex(5)}"
    who = {"pseudonym": pseudonym, "source": source, "identity": identity}
    added = insert(annotators).values(study_id=study_id, details=dict(details or {}), **who)
    return Annotator(**connection.execute(added.returning(annotators)).one()._asdict())


def update_annotator(connection: Connection, annotator_id: int, **values: object) -> None:
    connection.execute(update(annotators).where(annotators.c.id == annotator_id).values(values))


def delete_annotator(connection: Connection, annotator_id: int) -> None:
    """Their assignments and votes go with them."""
    connection.execute(delete(annotators).where(annotators.c.id == annotator_id))


def purge_deleted(workspace: Workspace) -> None:
    """Rewrite an SQLite file, whose free pages and log would otherwise still hold deleted rows."""
    if workspace.engine.dialect.name != "sqlite":
        return
    connection = workspace.engine.raw_connection()
    try:
        for statement in ("VACUUM", "PRAGMA wal_checkpoint(TRUNCATE)"):
            connection.cursor().execute(statement)
    finally:
        connection.close()
