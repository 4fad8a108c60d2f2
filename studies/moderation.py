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
from storyjury.db.assignments import load_assignments, update_assignments
from storyjury.db.errors import Unconfirmed, UserError, some_of
from storyjury.db.schema.base import now
from storyjury.db.sqlite_copies import copies_set_aside
from storyjury.db.studies import Study, lock_study, update_study
from storyjury.db.votes import Judgement, load_judgements
from storyjury.db.workspace import Workspace
from storyjury.studies.assignment import unanswered
from storyjury.studies.design import design_of
from storyjury.studies.links import SCREENED_OUT_MARK, completion_code

_MISTYPED = str.maketrans("018", "OIB")  # No code has these digits.
_MOST_NAMED = 20


def exclude(workspace: Workspace, study: Study, names: Sequence[str], reason: str) -> None:
    """Their votes stay but stop counting, and their slots go back to the pool."""
    if not reason.strip():
        raise UserError("An exclusion needs a reason, for the study's methods section.")
    with workspace.write() as connection:
        lock_study(connection, study.id)
        for annotator in _resolve(connection, study, names):
            update_annotator(connection, annotator.id, exclusion=reason.strip())
            # The batch ends with their next answer, unless they are included again before it.
            waiting = unanswered(load_assignments(connection, annotator.id))
            running = [assignment for assignment in waiting if assignment.lease_until > now()]
            update_assignments(connection, running, lease_until=now())


def include(workspace: Workspace, study: Study, names: Sequence[str]) -> None:
    """Their votes count again. Any that were gathered in their place become surplus."""
    with workspace.write() as connection:
        lock_study(connection, study.id)
        for annotator in _resolve(connection, study, names):
            update_annotator(connection, annotator.id, exclusion=None)


def erase(workspace: Workspace, study: Study, *names: str, confirmed: bool = True) -> str:
    """Delete annotators with all that they gave, and say what that was. Only counts remain."""
    with workspace.write() as connection:
        before = lock_study(connection, study.id)
        people = list({person.id: person for person in _resolve(connection, study, names)}.values())
        pseudonyms = {person.pseudonym for person in people}
        work = [j for j in load_judgements(connection, study.id) if j.annotator in pseudonyms]
        loss = _holdings(people, work)
        if not confirmed:
            raise Unconfirmed(f"This erases {loss}. It cannot be undone.", "erase")
        for person in people:
            delete_annotator(connection, person.id)
        joined = sum(bool(person.consented_at) for person in people)
        gathered = sum(not (judged.item.is_check or judged.surplus) for judged in work)
        update_study(
            connection,
            study.id,
            erased_annotators=before.erased_annotators + joined,
            erased_judgements=before.erased_judgements + gathered,
        )
    purge_deleted(workspace)
    again = "They can start again as someone new, except by a personal link."
    return f"Erased {loss}. {again} {beyond_erasing(workspace)}"


def _holdings(people: Sequence[Annotator], work: Sequence[Judgement]) -> str:
    counts = {
        "judgements": sum(not judged.item.is_check for judged in work),
        "other answers": sum(judged.item.is_check for judged in work),
        "comments": sum(bool(judged.comment) for judged in work),
        "questionnaires": sum(person.questionnaire is not None for person in people),
    }
    held = ", ".join(f"{what}: {n:,}" for what, n in counts.items() if n) or "no answers"
    who = some_of(map(_called, people), _MOST_NAMED)
    return f"{who}, with their ids, their record for payment and what they gave ({held})"


def _called(person: Annotator) -> str:
    return person.identity if person.source in ("personal", "panel") else person.pseudonym


def search_names(connection: Connection, study: Study) -> dict[str, str]:
    """By pseudonym, all that each annotator is known by. It stays the same while they work."""
    design, names = design_of(study), {}
    for person in list_annotators(connection, study.id):
        known_by = [person.pseudonym, _called(person)]
        if person.source in ("personal", "open"):
            code = completion_code(study, design.panel, person, False)
            known_by += [code, *[SCREENED_OUT_MARK + code] * bool(design.screening)]
        names[person.pseudonym] = " · ".join(dict.fromkeys(known_by))
    return names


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
        if annotator.source == "panel":
            return name.lower() == annotator.identity.lower()
        typed_code = name.upper().removeprefix(SCREENED_OUT_MARK).translate(_MISTYPED)
        own_code = completion_code(study, panel, annotator, False)
        return typed_code == own_code

    found = []
    for name in map(str.strip, names):
        matches = [annotator for annotator in everyone if annotator.pseudonym == name]
        matches = matches or [annotator for annotator in everyone if annotator.identity == name]
        matches = matches or [annotator for annotator in everyone if answers_to(annotator, name)]
        if len(matches) != 1:
            problem = "several annotators" if matches else "no annotator"
            raise UserError(
                f"The study {study.name!r} has {problem} called {name!r}. "
                f"`storyjury study status {study.name}` lists their pseudonyms."
            )
        found += matches
    return found
