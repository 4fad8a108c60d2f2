"""What an audit found, and the form in which a workspace keeps it."""

from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

from storyjury.db.errors import UserError

if TYPE_CHECKING:
    from storyjury.db.datasets import Dataset
    from storyjury.db.workspace import Workspace

FORMAT = 1


@dataclass(frozen=True)
class AuditRow:
    name: str  # human, shuffled, repeated, other_album, nonsense, or system:NAME.
    label: str
    count: int
    scores: dict[str, float]
    intervals: dict[str, tuple[float, float]]


@dataclass(frozen=True)
class Audit:
    signature: str
    count: int
    metrics: list[str]
    rows: list[AuditRow]
    nonsense: dict[str, str]  # Per metric, the story that was found against it.
    fooled: dict[str, list[str]]  # Per metric, the damaged rows that it puts at or above people.
    seed: int
    notes: list[str]
    split: str | None = None
    template: bool = False  # The references come from templates, not from people.

    def as_record(self) -> dict[str, Any]:
        return {"format": FORMAT, **asdict(self)}


def latest_audit(workspace: "Workspace", dataset: "Dataset") -> Audit | None:
    from storyjury.db.scores import load_audit  # Audits of files do without the database.

    with workspace.read() as connection:
        record = load_audit(connection, dataset.id)
    if record is None:
        return None
    try:
        if record.pop("format") > FORMAT:
            raise UserError(
                f"The audit of {dataset.name!r} was made by a newer Storyjury. Upgrade to open it."
            )
        record["rows"] = [
            AuditRow(**row | {"intervals": {m: tuple(v) for m, v in row["intervals"].items()}})
            for row in record["rows"]
        ]
        return Audit(**record)
    except (TypeError, LookupError, AttributeError):
        raise UserError(
            f"The audit of {dataset.name!r} is damaged. "
            f"`storyjury audit {dataset.name}` makes a new one."
        ) from None
