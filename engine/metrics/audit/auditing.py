"""Finds out whether each metric prefers a person's story to a damaged copy of it."""

import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from storyjury.db.errors import UserError
from storyjury.engine.metrics.audit.nonsense import find_nonsense
from storyjury.engine.metrics.audit.record import Audit, AuditRow
from storyjury.engine.metrics.scoring.results import Result, Settings
from storyjury.engine.metrics.scoring.scorer import Progress, Scorer
from storyjury.engine.metrics.table import REFERENCE_METRICS
from storyjury.engine.systems.keys import Telling
from storyjury.engine.text.sentences import split_sentences

_ROUNDING = 1e-9


def _sentences(told: Telling) -> list[str]:
    return list(filter(None, told.sentences or ())) or split_sentences(told.text)


def _shuffled(stories: Sequence[Telling], rng: random.Random) -> list[str]:
    texts = []
    for sentences in map(_sentences, stories):
        mixed = sentences
        while mixed == sentences and len(set(sentences)) > 1:
            mixed = rng.sample(sentences, len(sentences))
        texts.append(" ".join(mixed))
    return texts


def _repeated(stories: Sequence[Telling], rng: random.Random) -> list[str]:
    return [" ".join([rng.choice(s or [""])] * len(s)) for s in map(_sentences, stories)]


def _from_other_albums(stories: Sequence[Telling], rng: random.Random) -> list[str]:
    texts = []
    for told in stories:
        while (other := rng.choice(stories)).album == told.album:
            pass
        texts.append(other.text)
    return texts


_DAMAGE: dict[str, tuple[str, Callable[[Sequence[Telling], random.Random], list[str]]]] = {
    "shuffled": ("Sentences shuffled", _shuffled),
    "repeated": ("One sentence repeated", _repeated),
    "other_album": ("Another album's story", _from_other_albums),
}


def audit_references(
    references: Sequence[Telling],
    settings: Settings,
    systems: Mapping[str, Sequence[Telling]] | None = None,
    progress: Progress | None = None,
    *,
    template: bool = False,
) -> Audit:
    """Every row is scored against the same references: all but each item's first."""
    if others := [metric for metric in settings.metrics if metric not in REFERENCE_METRICS]:
        raise UserError(f"The audit is of metrics that use references, and {others[0]} uses none.")
    rows: list[AuditRow] = []
    all_rows = 2 + len(_DAMAGE) + len(systems or ())

    def in_percent(done: int, total: int) -> None:
        if progress:
            progress(int(100 * (len(rows) + done / total) / all_rows), 100)

    scorer = Scorer(references, replace(settings, hold_out=True), in_percent)
    people = scorer.held_out
    if len({told.album for told in people}) < 2:
        raise UserError("An audit needs at least two albums that have two references each.")

    def scored(name: str, texts: Sequence[str], metrics: Sequence[str] | None = None) -> Result:
        pairs = zip(people, texts, strict=True)
        return scorer.score(
            name, [told._replace(text=text) for told, text in pairs], metrics=metrics
        )

    human = scored("human", [told.text for told in people])
    rows.append(_row("human", "Template stories" if template else "People's stories", human))
    notes = list(human.notes)
    for name, (label, damage) in _DAMAGE.items():
        texts = damage(people, random.Random(f"{settings.seed} {name}"))
        if any(text.split() != told.text.split() for text, told in zip(texts, people, strict=True)):
            rows.append(_row(name, label, scored(name, texts)))
        else:
            notes.append(f"The row '{label}' is left out: it would change none of these stories.")

    # The search sees only the held-out stories, never the references that it is then scored on.
    tokens = scorer.protocol.tokens([told.text for told in people])
    group_size = round(sum(map(len, scorer.groups.values())) / len(people))
    searched = [metric for metric in human.scores if metric != "spice"]
    found = find_nonsense(tokens, group_size, searched, scorer.protocol.meteor_mode, settings.seed)
    nonsense = {metric: " ".join(found[metric]) for metric in searched}
    results = [scored("nonsense", [text] * len(people), [m]) for m, text in nonsense.items()]
    scores = {metric: value for result in results for metric, value in result.scores.items()}
    bounds = {metric: pair for result in results for metric, pair in result.intervals.items()}
    rows.append(AuditRow("nonsense", "One nonsense story", human.count, scores, bounds))

    fooled = {
        metric: [row.name for row in rows[1:] if row.scores.get(metric, -1) >= value - _ROUNDING]
        for metric, value in human.scores.items()
    }
    for name, stories in (systems or {}).items():
        result = scorer.score(name, stories)
        rows.append(_row(f"system:{name}", name, result))
        notes += result.notes
    shared = (human.signature, human.count, list(human.scores), rows, nonsense, fooled)
    return Audit(*shared, settings.seed, list(dict.fromkeys(notes)), template=template)


def _row(name: str, label: str, result: Result) -> AuditRow:
    return AuditRow(name, label, result.count, result.scores, result.intervals)
