"""How far a stored study has come, and so what its results may claim."""

from dataclasses import dataclass, field

from sqlalchemy import Connection

from storyjury.db.errors import some_of
from storyjury.db.studies import Study
from storyjury.studies.design import design_of
from storyjury.studies.looks import looks_taken
from storyjury.studies.schedule import NEARLY_ALL, Look, Schedule
from storyjury.studies.status import study_status


@dataclass(frozen=True)
class Progress:
    """The default is that of judgements from files, which are taken as complete."""

    interim: str = ""  # Why the results are not final, if they are not.
    schedule: Schedule | None = None
    looks: list[Look] = field(default_factory=list)  # Those that the server has taken.
    notes: list[str] = field(default_factory=list)
    ended: bool = True  # No more judgements are sought.


def progress_of(connection: Connection, study: Study) -> Progress:
    status, schedule = study_status(connection, study), design_of(study).schedule
    running = [one for one in status.comparisons if not one.stopped]
    missing = sum(one.wanted - one.counted for one in running)
    size = f"{status.counted:,} of {status.wanted:,} planned judgements"
    interim = f"Interim results: {size} are in." * bool(missing)
    if study.closed_at:
        # Exclusions and erasures say nothing of why the study was closed.
        never_gathered = missing - status.excluded - study.erased_judgements
        short = never_gathered > (1 - NEARLY_ALL) * status.wanted
        if schedule:
            short = any(one.counted < schedule.needs(schedule.looks, ended=True) for one in running)
        interim = f"Interim results: the study was closed with {size}." * short
    judged = {system for one in status.comparisons if one.counted for system in one.systems}
    unjudged = {system for one in status.comparisons for system in one.systems} - judged
    notes = [f"No judgement of {some_of(sorted(unjudged))} is counted."] * bool(judged and unjudged)
    return Progress(interim, schedule, looks_taken(connection, study), notes, bool(study.closed_at))
