"""A job's folder: its record, its output, and the files through which it is watched and stopped."""

import os
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal

from filelock import FileLock, Timeout

from storyjury.db.errors import UserError
from storyjury.db.files.atomic import write_json
from storyjury.db.files.text import read_json

FORMAT = 1
RECORD = "job.json"
_TAIL_BYTES = 16_384

State = Literal["running", "stopping", "finished", "stopped", "failed", "interrupted"]


@dataclass(frozen=True)
class JobRecord:
    kind: str  # train, generate, score or audit
    subject: str  # What it works on. Two jobs of one kind never share a subject.
    dataset: str
    commands: list[list[str]]  # The arguments of `storyjury` commands, run until one fails.
    started: float
    ended: float | None = None
    code: int | None = None  # The last command's exit status, or minus the signal that ended it.
    stopped: bool = False  # At a user's request.
    format: int = FORMAT


class JobFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.output = path / "output.log"
        self.stop_request = path / "stop"
        # The supervisor holds it for as long as it lives, so no process id is ever stored.
        self.lock = FileLock(path / ".lock")

    def record(self) -> JobRecord:
        stored = read_json(self.path / RECORD)
        try:
            if stored["format"] > FORMAT:
                raise UserError(
                    f"{self.path} was written by a newer Storyjury. Upgrade to open it."
                )
            return JobRecord(**stored)
        except (TypeError, LookupError):
            raise UserError(f"{self.path / RECORD} is damaged. Delete its folder.") from None

    def write_record(self, record: JobRecord) -> None:
        write_json(self.path / RECORD, asdict(record))

    def look(self) -> "Job":
        record = self.record()
        if record.ended is None:
            if self._supervised():
                return Job(self, record, "stopping" if self.stop_request.exists() else "running")
            record = self.record()  # It may have ended just now.
        if record.ended is None:
            return Job(self, record, "interrupted")
        if record.stopped:
            return Job(self, record, "stopped")
        return Job(self, record, "failed" if record.code else "finished")

    def _supervised(self) -> bool:
        try:
            with self.lock.acquire(timeout=0):
                return False
        except Timeout:
            return True


@dataclass(frozen=True)
class Job:
    folder: JobFolder
    record: JobRecord
    state: State

    @property
    def id(self) -> str:
        return self.folder.path.name

    @property
    def active(self) -> bool:
        return self.state in ("running", "stopping")

    def output(self) -> str:
        """The end of what its commands printed."""
        try:
            with self.folder.output.open("rb") as file:
                file.seek(max(0, file.seek(0, os.SEEK_END) - _TAIL_BYTES))
                return file.read().decode(errors="replace").strip()
        except FileNotFoundError:
            return ""
