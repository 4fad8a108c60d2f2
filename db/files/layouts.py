"""Finds which column of a file of votes or ratings holds what."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path
from string import ascii_lowercase

from storyjury.db.errors import UserError, unknown_name
from storyjury.db.files.cells import Invalid, Reading, numbers
from storyjury.db.files.roles import Role, column_key
from storyjury.db.files.tables import Table, read_tables

# Each role's usual names, the likeliest first. Dotted ones are Mechanical Turk's.
NAMES = {
    "item": (
        *("item", "item_id", "sequence", "sequence_id", "seg_id", "image_id"),
        *("Input.item", "Input.item_id", "Input.code", "Input.id", "HITId"),
    ),
    "annotator": ("annotator", "annotator_id", "WorkerId", "worker", "rater", "judge"),
    "aspect": ("aspect", "criterion", "Input.aspect"),
    "system": ("system", "sys", "model", "Input.system"),
    "system_a": ("system_a", "system1", "model_a", "Input.system_a", "Input.system1"),
    "system_b": ("system_b", "system2", "model_b", "Input.system_b", "Input.system2"),
    "choice": ("choice", "winner", "answer", "Answer.choice"),
    "rating": ("rating", "human_score", "score", "Answer.rating"),
    "seconds": ("seconds", "WorkTimeInSeconds"),
}
_ANSWERS = ("choice", "rating")
_YES, _NO = {"true", "1", "yes", "y"}, {"false", "0", "no", "n", ""}


@dataclass(frozen=True)
class Layout:
    """How a file departs from the usual columns."""

    columns: Mapping[str, str] = field(default_factory=dict)  # Role to column. Answers: "x,y".
    answers: Mapping[str, str] = field(default_factory=dict)  # A cell's text to a, b or tie.
    item_before: str | None = None  # The item is the part of its cell before this text.
    aspect: str | None = None  # The aspect of files that do not name one.


class JudgementFile:
    """One file's columns, by role."""

    def __init__(self, path: Path, layout: Layout, required: Sequence[str], answer: str) -> None:
        for role in layout.columns.keys() - NAMES.keys():
            raise unknown_name("kind of column", role, NAMES)
        self._path, self._layout, self._answer = path, layout, answer
        self.table: Table = read_tables(path, [self._names(role) for role in required])[0]
        self.turk = bool(self.table.find("HITId") and self.table.find("WorkerId"))
        for role, name in layout.columns.items():
            if role not in _ANSWERS:
                self.table.column(name)

    def _names(self, role: str) -> Role:
        return Role(role, NAMES[role], self._layout.columns.get(role))

    def name(self, role: str) -> str | None:
        return self.table.find(self._names(role))

    def ids(self, role: str) -> list[str]:
        return self.table.ids(self._names(role))

    def further_systems(self) -> list[list[str]]:
        """The columns system_c, system_d and so on."""
        names = takewhile(self.table.find, (f"system_{letter}" for letter in ascii_lowercase[2:]))
        return [self.table.ids(name) for name in names]

    def items(self, notes: list[str]) -> list[str]:
        cells, name, mark = self.ids("item"), self.name("item"), self._layout.item_before
        if "item" not in self._layout.columns and column_key(name or "") == "hitid":
            notes.append(
                f"{self._path.name}: each HIT is taken as one item. If several HITs show the "
                "same item, name its column with --column item=NAME."
            )
        if mark is None and column_key(name or "") == "inputcode" and all("#" in c for c in cells):
            mark = "#"
            notes.append("The item is the part of Input.code before the first #.")
        return [cell.partition(mark)[0].strip() for cell in cells] if mark else cells

    def answer_columns(self) -> list[str]:
        if given := self._layout.columns.get(self._answer):
            return [given] if self.table.find(given) else given.split(",")
        if usual := self.name(self._answer):
            return [usual]
        answers = [name for name in self.table.header if name.lower().startswith("answer.")]
        best = [name for name in answers if name.lower().startswith("answer.best")]
        if best or len(answers) == 1:
            return best or answers
        raise UserError(
            f"{self.table.source} has no column {self._answer!r}. Name the answers with --column "
            f"{self._answer}=NAME. Its columns are: {', '.join(answers or self.table.header)}."
        )

    def aspects(self, column: str) -> list[str]:
        """From a column of aspects, or else the option, the answer's column or the file's name."""
        several, own = len(self.answer_columns()) > 1, re.sub(r"(?i)^answer\.", "", column.strip())
        if self.name("aspect") and not several:
            return self.table.column(self._names("aspect"))
        if several:
            aspect = own
        elif self.turk:
            aspect = own if re.match(r"(?i)batch_\d+", self._path.stem) else self._path.stem
        else:
            aspect = "overall"
        return [aspect if several else self._layout.aspect or aspect] * len(self.table.rows)

    def seconds(self) -> list[float | None]:
        name = self.name("seconds")
        return numbers(self.table.column(name)) if name else [None] * len(self.table.rows)

    def flags(self, name: str) -> list[bool]:
        """A yes-or-no column. Work that was rejected on Mechanical Turk counts as excluded."""
        if name == "excluded" and self.turk and self.table.find("AssignmentStatus"):
            return [cell.lower() == "rejected" for cell in self.table.column("AssignmentStatus")]
        if not self.table.find(name):
            return [False] * len(self.table.rows)
        cells = [cell.lower() for cell in self.table.ids(name)]
        for index, cell in enumerate(cells):
            if cell not in _YES | _NO:
                raise UserError(f"{self.table.place(index)}: {name} must be true or false.")
        return [cell in _YES for cell in cells]

    def refuse(self, reading: Reading, index: int, column: str, value: str, problem: str) -> None:
        number = self.table.numbers[index]
        reading.invalid.append(Invalid(self.table.source, number, column, value, problem))


def distinct_paths(paths: Path | str | Sequence[Path | str]) -> list[Path]:
    listed = [Path(paths)] if isinstance(paths, Path | str) else [Path(path) for path in paths]
    if len({path.resolve() for path in listed}) < len(listed):
        raise UserError("A file is named twice, which would count its rows twice.")
    return listed
