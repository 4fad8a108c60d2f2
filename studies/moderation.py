"""Excludes, includes and erases annotators."""

from collections.abc import Sequence

from sqlalchemy import Connection

from storyjury.db.annotators import (
    Annotator,
    delete_annotator,
    list_annotators,
    purge_deleted,
    update_annotator,
)
from storyjury.db.assignments import delete_assignments, load_assignments, update_assignments
from storyjury.db.errors import UserError
from storyjury.db.schema.base import now
from storyjury.db.sqlite_copies import copies_set_aside
from storyjury.db.studies import Study, lock_study, update_study
from storyjury.db.workspace import Workspace
from storyjury.studies.assignment import unanswered
from storyjury.studies.design import design_of
from storyjury.studies.links import completion_code

_MISTYPED = str.maketrans("018", "OIB")  # No code has these digits.


def exclude(workspace: Workspace, study: Study, names: Sequence[str], reason: str) -> None:
    """Their votes stay but stop counting, and their slots go back to the pool."""
    if not reason.strip():
        raise UserError("An exclusion needs a reason, for the study's methods section.")
    with workspace.write() as connection:
        lock_study(connection, study.id)
        for annotator in _resolve(connection, study, names):
            update_annotator(connection, annotator.id, exclusion=reason.strip())
            # They can still answer what is on their screen, and then get their code.
            waiting = unanswered(load_assignments(connection, annotator.id))
            running = [assignment for assignment in waiting[:1] if assignment.lease_until > now()]
            update_assignments(connection, running, lease_until=now())
            delete_assignments(connection, waiting[1:])


def include(workspace: Workspace, study: Study, names: Sequence[str]) -> None:
    """Their votes count again. Any that were gathered in their place become surplus."""
    with workspace.write() as connection:
        lock_study(connection, study.id)
        for annotator in _resolve(connection, study, names):
            update_annotator(connection, annotator.id, exclusion=None)


def erase(workspace: Workspace, study: Study, name: str) -> None:
    """Delete an annotator with their id, votes and comments. Only a count of erasures remains."""
    with workspace.write() as connection:
        erased = lock_study(connection, study.id).erased_annotators
        (annotator,) = _resolve(connection, study, [name])
        delete_annotator(connection, annotator.id)
        update_study(connection, study.id, erased_annotators=erased + bool(annotator.consented_at))
    purge_deleted(workspace)


def beyond_erasing(workspace: Workspace) -> str:
    """Where an erased annotator's data may remain."""
    words = "Earlier backups and exports still hold their data."
    if copies := copies_set_aside(workspace.engine):
        files = ", ".join(map(str, copies))
        words += f" So may the database as it was before an upgrade: delete {files}."
    return words


def _resolve(connection: Connection, study: Study, names: Sequence[str]) -> list[Annotator]:
    """Annotators by pseudonym, panel id, link label or own completion code."""
    panel = design_of(study).panel
    everyone = list_annotators(connection, study.id)

    def answers_to(annotator: Annotator, name: str) -> bool:
        own_code = annotator.source != "panel" and completion_code(study, panel, annotator, False)
        return name == annotator.identity or name.upper().translate(_MISTYPED) == own_code

    found = []
    for name in map(str.strip, names):
        matches = [annotator for annotator in everyone if annotator.pseudonym == name]
        matches = matches or [annotator for annotator in everyone if answers_to(annotator, name)]
        if len(matches) != 1:
            problem = "several annotators" if matches else "no annotator"
            raise UserError(
                f"The study {study.name!r} has {problem} called {name!r}. "
                f"`storyjury study status {study.name}` lists their pseudonyms."
            )
        found += matches
    return found
