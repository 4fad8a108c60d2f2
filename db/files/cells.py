"""Reads numbers and labels from cells, and keeps account of the cells that are neither."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from math import isfinite

import pandas as pd

from storyjury.db.errors import some_of

_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?", re.ASCII)
_ACCOUNTING = re.compile(r"^(?:\(([\d.,]+)\)|([\d.,]+)-)$")
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")


@dataclass(frozen=True)
class Invalid:
    file: str
    row: int
    column: str
    value: str
    problem: str


@dataclass
class Reading:
    """What files held: the usable rows, each one left out, and what was assumed."""

    table: pd.DataFrame = field(default_factory=pd.DataFrame)
    invalid: list[Invalid] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def numbers(cells: Sequence[str]) -> list[float | None]:
    """A column's numbers, with a decimal point or comma. None for a cell that is not one."""
    plain = [unicodedata.normalize("NFKC", cell).replace("\u2212", "-") for cell in cells]
    plain = [_ACCOUNTING.sub(r"-\1\2", cell) for cell in plain]
    valid = [cell if _NUMBER.fullmatch(cell) else "" for cell in plain]
    if any("." in cell for cell in valid):  # Beside points, 1,234 could be either of two numbers.
        valid = ["" if _THOUSANDS.fullmatch(cell) else cell for cell in valid]
    values = [float(cell.replace(",", ".")) if cell else None for cell in valid]
    return [value if value is not None and isfinite(value) else None for value in values]


def label_key(label: str) -> str:
    """What two spellings of one label share: they may differ in case, spacing and a full stop."""
    return " ".join(unicodedata.normalize("NFKC", label).casefold().removesuffix(".").split())


def unify_spellings(reading: Reading, *columns: str, others: Sequence[str] = ()) -> dict[str, str]:
    """Give each label in these columns its commonest spelling, there and among `others`."""
    counts = Counter(label for name in columns for label in reading.table[name].tolist())
    counts.update(others)
    commonest: dict[str, str] = {}
    for label in sorted(counts, key=lambda label: (-counts[label], label)):
        commonest.setdefault(label_key(label), label)
    merged = {old: new for old in counts if (new := commonest[label_key(old)]) != old}
    if merged:
        for name in columns:
            reading.table[name] = [merged.get(old, old) for old in reading.table[name].tolist()]
        examples = some_of((f"{old!r} as {new!r}" for old, new in merged.items()), 3)
        reading.notes.append(
            f"Names that differ in case, spacing or a full stop were read as one: {examples}."
        )
    return merged
