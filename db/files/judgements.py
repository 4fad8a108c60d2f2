"""Reads votes, ratings and scores that were gathered with other tools."""

from collections.abc import Sequence
from functools import cache
from itertools import chain
from pathlib import Path
from string import ascii_lowercase
from typing import Any

import pandas as pd

from storyjury.db.errors import UserError, some_of
from storyjury.db.files.cells import Invalid, Reading, label_key, numbers, unify_spellings
from storyjury.db.files.layouts import NAMES, JudgementFile, Layout, distinct_paths
from storyjury.db.files.roles import Role, column_key
from storyjury.db.files.tables import read_tables

Paths = Path | str | Sequence[Path | str]
_SIDES = {
    **dict.fromkeys(("a", "left", "first", "systema", "modela", "storya"), "a"),
    **dict.fromkeys(("b", "right", "second", "systemb", "modelb", "storyb"), "b"),
    **dict.fromkeys(("tie", "draw", "equal", "unsure"), "tie"),
}
_MISSING = {"", "na", "n/a", "nan", "null", "none", "-"}
_VOTE_IDS = ["item", "annotator", "aspect", "system_a", "system_b"]
_RATING_IDS = ["item", "annotator", "aspect", "system"]
_FLAGS = ["excluded", "surplus", "simulated", "template_references"]


def read_votes(paths: Paths, layout: Layout | None = None) -> Reading:
    """Votes from tables or Mechanical Turk batch files, with `choice` as a, b or tie."""
    layout, reading, rows = layout or Layout(), Reading(), []
    for path in distinct_paths(paths):
        file = JudgementFile(path, layout, ["item", "annotator", "system_a", "system_b"], "choice")
        items, annotators = file.items(reading.notes), file.ids("annotator")
        left, right = file.ids("system_a"), file.ids("system_b")
        further = zip(left, right, *file.further_systems(), strict=True)
        shown = [(a, b, *filter(None, others)) for a, b, *others in further]
        details = list(zip(file.seconds(), *map(file.flags, _FLAGS), strict=True))
        for column in file.answer_columns():
            cells = file.table.ids(column)
            choices = _choices(cells, shown, layout, file.table.source)
            each = zip(items, annotators, file.aspects(column), left, right, strict=True)
            for index, ids in enumerate(each):
                if not all(ids):
                    file.refuse(reading, index, _VOTE_IDS[ids.index("")], "", "is empty")
                elif label_key(left[index]) == label_key(right[index]):
                    file.refuse(reading, index, "system_b", right[index], "is also system_a")
                elif choices[index] is None:
                    problem = "is not a, b, tie or one of the two systems"
                    file.refuse(reading, index, column, cells[index], problem)
                else:
                    rows.append((*ids, choices[index], *details[index], shown[index]))
    cure = "If answers are coded, say how, as in --answer 1=a --answer 2=b --answer 0=tie."
    _finish(reading, rows, [*_VOTE_IDS, "choice", "seconds", *_FLAGS, "systems"], cure)
    table = reading.table
    further_names = [name for systems in table["systems"] for name in systems[2:]]
    merged = unify_spellings(reading, "system_a", "system_b", others=further_names)
    if further_names:
        table["systems"] = [tuple(merged.get(s, s) for s in shown) for shown in table["systems"]]
        table["chosen"] = [
            None if choice == "tie" else systems[ascii_lowercase.index(choice)]
            for choice, systems in zip(table["choice"], table["systems"], strict=True)
        ]
    else:
        del table["systems"]
    return reading


def _choices(
    cells: list[str], shown: list[tuple[str, ...]], layout: Layout, source: str
) -> list[str | None]:
    """Each answer as the letter of a side, whether it names the side or the system."""
    stated = {label_key(text): label_key(side) for text, side in layout.answers.items()}
    if not set(stated.values()) <= {"a", "b", "tie"}:
        raise UserError("An answer can stand for a, b or tie only, as in --answer 1=a.")

    @cache
    def read(cell: str, systems: tuple[str, ...]) -> tuple[str | None, str | None]:
        """The answer taken as a side, and taken as a name."""
        if (key := label_key(cell)) in stated:
            return stated[key], stated[key]
        letters = {
            label_key(name): side for name, side in zip(systems, ascii_lowercase, strict=False)
        }
        as_side = key if key in letters.values() else _SIDES.get(column_key(cell))
        return as_side, letters.get(key)

    readings = list(map(read, cells, shown))
    clashes = [cells[i] for i, both in enumerate(readings) if all(both) and both[0] != both[1]]
    by_name = any(name and not side for side, name in readings)
    by_side = any(side not in (None, "tie") and not name for side, name in readings)
    # Systems called A and B, with neither the other rows nor the letter case to tell by.
    if clashes and by_name == by_side and (by_name or {*clashes} & {*chain(*shown)}):
        raise UserError(
            f"{source}: the answer {clashes[0]!r} could mean a side or the system of that "
            "name. If answers are sides, pass --answer a=a --answer b=b. Otherwise give the "
            "systems longer names."
        )
    return [(name or side) if by_name else (side or name) for side, name in readings]


def read_ratings(paths: Paths, layout: Layout | None = None) -> Reading:
    """Ratings, one row each. Where a file names no annotator, it is left empty."""
    layout, reading, rows = layout or Layout(), Reading(), []
    for path in distinct_paths(paths):
        file = JudgementFile(path, layout, ["item", "system"], "rating")
        items, systems = file.items(reading.notes), file.ids("system")
        annotators = file.ids("annotator") if file.name("annotator") else [""] * len(items)
        optional = () if any(annotators) else ("annotator",)
        flags = list(zip(*map(file.flags, _FLAGS), strict=True))
        for column in file.answer_columns():
            cells = file.table.column(column)
            each = zip(items, annotators, file.aspects(column), systems, strict=True)
            for index, (ids, rating) in enumerate(zip(each, numbers(cells), strict=True)):
                empty = [n for n, own in zip(_RATING_IDS, ids, strict=True) if not own]
                if empty := [name for name in empty if name not in optional]:
                    file.refuse(reading, index, empty[0], "", "is empty")
                elif rating is None:
                    file.refuse(reading, index, column, cells[index], "is not a plain number")
                else:
                    rows.append((*ids, rating, *flags[index]))
    _finish(reading, rows, [*_RATING_IDS, "rating", *_FLAGS], "")
    unify_spellings(reading, "system")
    return reading


def _finish(reading: Reading, rows: Sequence[Any], columns: list[str], cure: str) -> None:
    if reading.invalid and not rows:
        first = reading.invalid[0]
        raise UserError(
            f"No row can be used. {first.file}, row {first.row}: "
            f"{first.column} {first.value!r} {first.problem}. {cure}".strip()
        )
    reading.table = pd.DataFrame(rows, columns=columns)
    reading.notes = list(dict.fromkeys(reading.notes))
    for name in ("item", "annotator", "aspect"):
        unify_spellings(reading, name)


def read_scores(paths: Paths, judgements: pd.DataFrame | None = None) -> Reading:
    """Scores by item and system, one column per metric, spelled as `judgements` spells them."""
    reading = Reading()
    rows: list[tuple[str, str, str, float, str]] = []
    for path in distinct_paths(paths):
        roles = [Role(name, NAMES[name]) for name in ("item", "system")]
        table = read_tables(path, roles)[0]
        keys = list(map(table.find, roles))
        items, systems = map(table.ids, roles)
        before, skipped = len(rows), []
        for name in table.header:
            if name in keys or not name or name.startswith("Unnamed: "):
                continue
            values = numbers(cells := table.column(name))
            metric = "_".join(label_key(name).split())
            if all(value is None for value in values):
                skipped.append(name)
                continue
            for index, (item, system, value) in enumerate(zip(items, systems, values, strict=True)):
                if item and system and value is not None:
                    rows.append((item, system, metric, value, table.place(index)))
                elif cells[index].lower() not in _MISSING:
                    problem = "is not a plain number" if value is None else "has no item or system"
                    where = table.source, table.numbers[index]
                    reading.invalid.append(Invalid(*where, name, cells[index], problem))
        if len(rows) == before:
            raise UserError(f"{path} has no scores. Give each metric a column of numbers.")
        if skipped:
            reading.notes.append(f"{path.name}: no numbers under {some_of(skipped)}; left out.")
    reading.table = pd.DataFrame(rows, columns=["item", "system", "metric", "value", "place"])
    for name in ("item", "system"):
        unify_spellings(reading, name)
    reading.table = _one_row_per_story(reading.table)
    if judgements is not None and len(judgements):
        _spell_as_judged(reading.table, judgements)
    return reading


def _one_row_per_story(scores: pd.DataFrame) -> pd.DataFrame:
    keys = ["item", "system", "metric"]
    scores = scores.drop_duplicates([*keys, "value"])
    if len(twice := scores[scores.duplicated(keys)]):
        item, system, metric, _, place = twice.iloc[0]
        raise UserError(
            f"{place}: a second, different {metric} for item {item!r} of {system!r}. Keep one."
        )
    wide = scores.set_index(keys)["value"].unstack().rename_axis(columns=None)
    return wide.reset_index()


def _spell_as_judged(scores: pd.DataFrame, judgements: pd.DataFrame) -> None:
    for name in ("item", "system"):
        columns = [own for own in (name, f"{name}_a", f"{name}_b") if own in judgements]
        judged = {label_key(label): label for own in columns for label in judgements[own].unique()}
        scores[name] = [judged.get(label_key(label), label) for label in scores[name].tolist()]
        if not scores[name].isin(judged.values()).any():
            raise UserError(
                f"No {name} in the scores ({some_of(scores[name].unique(), 3)}) is among those "
                f"judged ({some_of(judged.values(), 3)}). Use the same names in both files."
            )
