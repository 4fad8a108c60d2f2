"""METEOR 1.5 (Denkowski and Lavie 2014), with the same counts as its authors' jar.

`matches` lists what could be aligned, `search` chooses among it, `counts` tallies the choice, and
`formula` makes the score. `aligner` runs those steps over many pairs.
"""

from collections.abc import Sequence

from storyjury.engine.metrics.matching.meteor.formula import (
    CHUNKS,
    FUNCTION_WORDS,
    MATCHED,
    MODES,
    Mode,
)
from storyjury.engine.metrics.matching.meteor.jar import Progress, meteor_process, stop_meteor
from storyjury.engine.metrics.matching.ngrams import Floats, Tokens
from storyjury.engine.metrics.matching.pairs import Pairs
from storyjury.engine.metrics.matching.statistics import Statistics

__all__ = ["MODES", "Mode", "meteor", "meteor_process", "stop_meteor"]

_TRIMMED_BY_JAVA = "".join(map(chr, range(33)))


def meteor(
    candidates: Sequence[Tokens],
    references: Sequence[Tokens],
    pairs: Pairs,
    mode: str,
    progress: Progress | None = None,
) -> Statistics:
    """Each candidate's counts against the reference that suits it best."""
    texts = [as_line(candidate) for candidate in candidates]
    others = {number: as_line(references[number]) for number in set(pairs.reference.tolist())}
    numbers: dict[tuple[str, str], int] = {}
    asked = [
        numbers.setdefault((others[r], texts[c]), len(numbers))
        for c, r in zip(pairs.candidate.tolist(), pairs.reference.tolist(), strict=True)
    ]
    rows = _counts(list(numbers), mode, progress)[asked]
    perfect = (rows[:, :FUNCTION_WORDS] == rows[:, MATCHED:]).all(axis=1) & (rows[:, CHUNKS] == 1)
    rows[perfect, CHUNKS] = 0
    return Statistics(rows[pairs.best(MODES[mode].score(rows))], MODES[mode].score)


def as_line(tokens: Tokens) -> str:
    """A text as the jar reads it. Bars part its fields, so a text's own become broken bars."""
    line = " ".join(" ".join(tokens).split()).replace("|||", "\u00a6" * 3)
    return line.encode(errors="replace").decode().strip(_TRIMMED_BY_JAVA)


def _counts(pairs: list[tuple[str, str]], mode: str, progress: Progress | None) -> Floats:
    if MODES[mode].needs_jar:
        with meteor_process(mode) as process:
            return process.counts(pairs, progress)
    from storyjury.engine.metrics.matching.meteor.aligner import align  # It brings in Numba.

    return align(pairs, progress)
