"""Scores predictions against references from files or mappings, with no workspace."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from storyjury.db.errors import UserError
from storyjury.db.files import predictions as prediction_files
from storyjury.db.files import references as reference_files
from storyjury.db.files.account import Account
from storyjury.db.files.keyed import Found
from storyjury.db.files.predictions import Prediction, parse_predictions, predictions_in
from storyjury.db.files.references import parse_references, references_in
from storyjury.db.files.roles import USUAL, Columns
from storyjury.db.files.text import read_bytes
from storyjury.engine.metrics.scoring.ranking import Entrant, rank_entrants
from storyjury.engine.metrics.scoring.results import Report, Settings
from storyjury.engine.metrics.scoring.scorer import Progress, Scorer
from storyjury.engine.metrics.table import needs_model
from storyjury.engine.systems.keys import Telling, locate

Source = str | os.PathLike[str] | Mapping[Any, Any]


def score_sources(
    systems: Mapping[str, Source],
    references: Source | list[Path],
    settings: Settings,
    keys: str | None = None,
    progress: Progress | None = None,
    columns: Columns = USUAL,
) -> Report:
    if modelled := next(filter(needs_model, settings.metrics), None):
        raise UserError(
            f"The metric {modelled} looks at the photos, which these files do not have. "
            "Add the stories with `storyjury systems import`, then score that system."
        )
    columns.check_roles({*prediction_files.ROLES, *reference_files.ROLES})
    known = _read_reference_files(references, columns)
    told = {name: _read_predictions(source, name, columns) for name, source in systems.items()}
    read = [account for found in (*told.values(), known) for account in found.accounts]
    columns.check_used(read)
    scorer = Scorer(known.stories, settings, progress)
    entrants = []
    for name, found in told.items():
        label = name if isinstance(systems[name], Mapping) else str(systems[name])
        _check_alignment(label, found.lines, "the references", known.lines)
        by_system: dict[str, list[Prediction]] = {}
        for one in found.stories:
            own = one.system and (f"{name}/{one.system}" if len(systems) > 1 else one.system)
            by_system.setdefault(own or name, []).append(one)
        for system, predictions in by_system.items():
            located = locate(predictions, known.stories, label, keys)
            notes = [*located.notes, *_repeats(located.stories, scorer, system)]
            entrants.append(Entrant(system, located.stories, scorer, notes=notes))
    return replace(rank_entrants(entrants, settings), read=read)


def _check_alignment(one: str, lines: int | None, other: str, other_lines: int | None) -> None:
    """Stories with no ids are paired by their place, which is safe only between equal lists."""
    if (lines is None) != (other_lines is None):
        bare, keyed = (one, other) if other_lines is None else (other, one)
        raise UserError(
            f"There are no ids in {bare}, and there are in {keyed}, so stories cannot be paired. "
            "Give ids in both, or one story a line in the same order in both."
        )
    if lines != other_lines:
        raise UserError(
            f"Stories without ids are paired by line, but there are {lines:,} in {one} and "
            f"{other_lines:,} in {other}. A blank line counts as an empty story."
        )


def name_files(paths: Sequence[Path]) -> dict[str, Source]:
    """Each file under its stem, or with its folder or whole path where stems are shared."""
    for names in (
        [path.stem for path in paths],
        [f"{path.absolute().parent.name}/{path.stem}" for path in paths],
        [str(path) for path in paths],
    ):
        if len(set(names)) == len(paths):
            return dict(zip(names, paths, strict=True))
    raise UserError("The same file of predictions is named twice.")


def read_references(sources: Source | list[Path], columns: Columns = USUAL) -> Found[Telling]:
    """For commands that read nothing else."""
    columns.check_roles(reference_files.ROLES)
    found = _read_reference_files(sources, columns)
    columns.check_used(found.accounts)
    return found


def _read_reference_files(sources: Source | list[Path], columns: Columns) -> Found[Telling]:
    if isinstance(sources, Mapping):
        keyed = references_in(sources, "references")
        return Found([Telling(text, key) for key, text in keyed], [])
    paths = list(map(Path, sources)) if isinstance(sources, list) else [Path(sources)]
    if len({path.resolve() for path in paths}) != len(paths) or not paths:
        raise UserError("Name each file of references once.")
    first, *others = files = [_read_reference_file(path, columns) for path in paths]
    for path, found in zip(paths[1:], others, strict=True):
        _check_alignment(str(path), found.lines, str(paths[0]), first.lines)
        if (found.stories[0].sequence is None) != (first.stories[0].sequence is None):
            raise UserError(
                f"Only one of {paths[0]} and {path} is a VIST story file. "
                "Give all references in one form."
            )
    stories = [told for found in files for told in found.stories]
    return Found(stories, [account for found in files for account in found.accounts], first.lines)


def _read_reference_file(path: Path, columns: Columns) -> Found[Telling]:
    if (keyed := parse_references(read_bytes(path), str(path), columns)) is not None:
        stories = [Telling(text, key) for key, text in keyed.stories]
        return Found(stories, keyed.accounts, keyed.lines)
    from storyjury.engine.data.vist import read_stories  # It brings in the database's libraries.

    sequences: dict[tuple[str, tuple[str, ...]], str] = {}
    stories = [
        Telling(
            " ".join(filter(None, told.sentences)),
            told.album,
            sequences.setdefault((told.album, told.photos), told.key),
            told.key,
            told.photos,
            list(told.sentences),
        )
        for told in read_stories(path, "test")
    ]
    counts = {"references": len(stories), "albums": len({told.album for told in stories})}
    return Found(stories, [Account(str(path), "VIST story file", counts=counts)])


def _read_predictions(source: Source, name: str, columns: Columns) -> Found[Prediction]:
    if isinstance(source, Mapping):
        return Found(predictions_in(source, name), [])
    return parse_predictions(read_bytes(Path(source)), str(source), columns)


def _repeats(stories: Sequence[Telling], scorer: Scorer, system: str) -> list[str]:
    items = set(map(scorer.item_of, stories))
    if len(items) == len(stories) or None in items:
        return []
    return [
        f"{system} has {len(stories):,} stories for {len(items):,} {scorer.protocol.unit}s. "
        "The first of each in the file is scored."
    ]
