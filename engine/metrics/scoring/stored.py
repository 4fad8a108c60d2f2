"""Scores a workspace's systems, and keeps the scores for the browser and for analysis."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache

from storyjury.db.datasets import Dataset, get_dataset
from storyjury.db.errors import UserError, some_of
from storyjury.db.scores import (
    SystemScore,
    lock_system,
    scored_metrics,
    store_audit,
    store_story_scores,
    store_system_scores,
)
from storyjury.db.systems import HUMAN, Story, System, load_stories
from storyjury.db.workspace import Workspace
from storyjury.engine.metrics.audit.auditing import audit_references
from storyjury.engine.metrics.audit.record import Audit
from storyjury.engine.metrics.matching.ngrams import Floats
from storyjury.engine.metrics.scoring.learned import model_scores, weights_digests
from storyjury.engine.metrics.scoring.ranking import Entrant, rank_entrants
from storyjury.engine.metrics.scoring.results import Report, Result, Settings, subset_digest
from storyjury.engine.metrics.scoring.scorer import Progress, Scorer
from storyjury.engine.metrics.table import needs_model, parse_metrics
from storyjury.engine.systems.keys import NO_PHOTOS
from storyjury.engine.systems.tellings import StoredSplit, stories_in_split

JACKKNIFE = "jackknife:yes"


def score_system(
    workspace: Workspace,
    system: System,
    split: str = "test",
    protocol: str = "vist",
    metrics: Iterable[str] | None = None,
    progress: Progress | None = None,
) -> Result:
    """Store a score for each of the system's stories, and its corpus scores. Return the latter."""
    settings = Settings(protocol, parse_metrics(metrics))
    return score_systems(workspace, [system], split, settings, progress).results[0]


def score_systems(
    workspace: Workspace,
    systems: Sequence[System],
    split: str,
    settings: Settings,
    progress: Progress | None = None,
) -> Report:
    if len(owners := dict.fromkeys(system.dataset for system in systems)) > 1:
        raise UserError(f"These systems are of different data sets: {some_of(owners)}.")
    if settings.paired and any(system.name == HUMAN for system in systems):
        settings = replace(settings, hold_out=True)
    with workspace.read() as connection:
        dataset = get_dataset(connection, systems[0].dataset)
        known = StoredSplit(connection, dataset, split)
        told = [stories_in_split(connection, system, split) for system in systems]

    @cache
    def scorer(hold_out: bool) -> Scorer:
        return Scorer(known.references, replace(settings, hold_out=hold_out), progress)

    entrants = []
    for system, stories in zip(systems, told, strict=True):
        own = scorer(settings.hold_out or system.name == HUMAN)
        measured, notes = _by_models(workspace, dataset, system, stories, settings, progress)
        # Results name their stories by album or sequence, so that systems line up.
        tellings = [story._replace(key=None) for story in known.tellings(stories)]
        entrants.append(Entrant(system.name, tellings, own, measured, notes))
    report = rank_entrants(entrants, settings)

    weights = weights_digests(workspace, [m for entrant in entrants for m in entrant.measured])
    results = [replace(result, weights=weights) for result in report.results]
    for system, stories, entrant, result in zip(systems, told, entrants, results, strict=True):
        _store(workspace, system, stories, entrant, result, scorer(False))
    return replace(report, results=results, template=dataset.template)


def _by_models(
    workspace: Workspace,
    dataset: Dataset,
    system: System,
    stories: list[Story],
    settings: Settings,
    progress: Progress | None,
) -> tuple[dict[str, Floats], list[str]]:
    metrics = list(filter(needs_model, settings.metrics))
    if not metrics:
        return {}, []
    if all(story.sequence_id is None for story in stories):
        reason = f"The stories of {system.name} {NO_PHOTOS}, and {some_of(metrics)} needs that."
        if len(metrics) == len(settings.metrics):
            raise UserError(reason)
        return {}, [reason]
    return {m: model_scores(workspace, dataset, m, stories, progress) for m in metrics}, []


def _store(
    workspace: Workspace,
    system: System,
    stories: list[Story],
    entrant: Entrant,
    result: Result,
    scorer: Scorer,
) -> None:
    split, signature = stories[0].split, scorer.signature(JACKKNIFE)
    with workspace.read() as connection:
        done = scored_metrics(connection, system.id, split, signature)
    wanted = [m for m in result.statistics if m not in done and not needs_model(m)]
    values: dict[str, Floats] = {}
    if not scorer.settings.keep_whitespace:  # That serves only to match a published table.
        values |= entrant.measured
        if wanted:
            values |= scorer.jackknife(None if system.name == HUMAN else entrant.stories, wanted)

    corpus = []
    # A score on the part that other systems share must not replace the system's own.
    if result.count == len(entrant.scorer.predictions(system.name, entrant.stories)):
        for metric, value in result.scores.items():
            low, high = result.intervals.get(metric, (None, None))
            items = result.scored(metric)
            part = (len(items), result.total, subset_digest(items))
            corpus.append(SystemScore(metric, result.signed(metric), value, low, high, *part))

    with workspace.write() as connection:
        lock_system(connection, system.id)
        if load_stories(connection, system.id, split) != stories:
            raise UserError(f"The stories of {system.name} changed while they were being scored.")
        for metric, scores in values.items():
            pairs = zip(stories, scores.tolist(), strict=True)
            by_id = {story.id: score for story, score in pairs if score == score}
            signed = result.signed(metric, signature)
            store_story_scores(connection, system.id, split, metric, signed, by_id)
        store_system_scores(connection, system.id, split, corpus)


def audit_dataset(
    workspace: Workspace,
    dataset: Dataset,
    split: str,
    settings: Settings,
    systems: Sequence[System] = (),
    progress: Progress | None = None,
) -> Audit:
    """Audit the metrics on a data set's references, and keep the result as its latest."""
    with workspace.read() as connection:
        known = StoredSplit(connection, dataset, split)
        beside = {s.name: known.tellings(stories_in_split(connection, s, split)) for s in systems}
    found = audit_references(
        known.references, settings, beside, progress, template=dataset.template
    )
    found = replace(found, split=split)
    with workspace.write() as connection:
        store_audit(connection, dataset.id, found.as_record())
    return found
