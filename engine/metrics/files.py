"""Scores predictions against references from files or mappings, with no workspace."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from storyjury.db.errors import UserError
from storyjury.db.files.predictions import Prediction, parse_predictions, predictions_in
from storyjury.db.files.references import parse_references, references_in
from storyjury.db.files.text import read_bytes
from storyjury.engine.metrics.names import needs_model
from storyjury.engine.metrics.ranking import Entrant, rank_entrants
from storyjury.engine.metrics.results import Report, Settings
from storyjury.engine.metrics.scorer import Progress, Scorer
from storyjury.engine.systems.keys import Telling, locate

Source = str | os.PathLike[str] | Mapping[Any, Any]


def score_sources(
    systems: Mapping[str, Source],
    references: Source,
    settings: Settings,
    keys: str | None = None,
    progress: Progress | None = None,
) -> Report:
    if modelled := next(filter(needs_model, settings.metrics), None):
        raise UserError(
            f"The metric {modelled} looks at the photos, which these files do not have. "
            "Add the stories with `storyjury systems import`, then score that system."
        )
    known = read_references(references)
    scorer = Scorer(known, settings, progress)
    entrants = []
    for name, source in systems.items():
        label = name if isinstance(source, Mapping) else str(source)
        by_system: dict[str, list[Prediction]] = {}
        for told in _read_predictions(source, label):
            own = told.system and (f"{name}/{told.system}" if len(systems) > 1 else told.system)
            by_system.setdefault(own or name, []).append(told)
        for system, predictions in by_system.items():
            located = locate(predictions, known, label, keys)
            notes = [*located.notes, *_repeats(located.stories, scorer, system)]
            entrants.append(Entrant(system, located.stories, scorer, notes=notes))
    return rank_entrants(entrants, settings)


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


def read_references(source: Source) -> list[Telling]:
    if isinstance(source, Mapping):
        return [Telling(text, key) for key, text in references_in(source, "references")]
    path = Path(source)
    if (keyed := parse_references(read_bytes(path), str(path))) is not None:
        return [Telling(text, key) for key, text in keyed]
    from storyjury.engine.data.vist import read_stories  # It brings in the database's libraries.

    sequences: dict[tuple[str, tuple[str, ...]], str] = {}
    return [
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


def _read_predictions(source: Source, label: str) -> list[Prediction]:
    if isinstance(source, Mapping):
        return predictions_in(source, label)
    return parse_predictions(read_bytes(Path(source)), label)


def _repeats(stories: Sequence[Telling], scorer: Scorer, system: str) -> list[str]:
    items = set(map(scorer.item_of, stories))
    if len(items) == len(stories) or None in items:
        return []
    return [
        f"{system} has {len(stories):,} stories for {len(items):,} {scorer.protocol.unit}s. "
        "The first of each in the file is scored."
    ]
