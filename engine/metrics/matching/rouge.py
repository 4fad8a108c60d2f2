"""ROUGE-L (Lin 2004) as pycocoevalcap 1.2 has it: best precision and best recall, taken apart."""

from collections.abc import Sequence

import numpy as np

from storyjury.engine.metrics.matching.ngrams import Tokens
from storyjury.engine.metrics.matching.pairs import Pairs
from storyjury.engine.metrics.matching.statistics import Statistics, averaged

_BETA = 1.2


def rouge_l(candidates: Sequence[Tokens], references: Sequence[Tokens], pairs: Pairs) -> Statistics:
    numbers = pairs.reference.tolist()
    met = [references[number] for number in numbers]
    bounds = [*pairs.starts.tolist(), len(met)]
    lengths: list[int] = []
    # The jackknife brings one story several times, with mostly the same references.
    found: dict[tuple[str, ...], dict[int, int]] = {}
    for candidate, start, stop in zip(candidates, bounds, bounds[1:], strict=False):
        known, wanted = found.setdefault(tuple(candidate), {}), numbers[start:stop]
        if new := [number for number in wanted if number not in known]:
            common_lengths = _common_lengths(candidate, [references[number] for number in new])
            known.update(zip(new, common_lengths, strict=True))
        lengths += [known[number] for number in wanted]
    common = np.array(lengths, np.float64)
    precision = np.maximum.reduceat(common, pairs.starts) / [len(c) or 1 for c in candidates]
    recall = np.maximum.reduceat(common / [len(r) or 1 for r in met], pairs.starts)
    divisor = np.where(recall > 0, recall + _BETA**2 * precision, 1.0)
    return averaged(100 * (1 + _BETA**2) * precision * recall / divisor)


def _common_lengths(candidate: Tokens, references: Sequence[Tokens]) -> list[int]:
    """Longest common subsequences, with a whole row of the usual table held in one integer."""
    places: dict[str, int] = {}
    for place, token in enumerate(candidate):
        places[token] = places.get(token, 0) | 1 << place
    full = (1 << len(candidate)) - 1
    lengths = []
    for reference in references:
        row = full  # A zero bit marks a place where the subsequence grows.
        for matches in filter(None, map(places.get, reference)):
            if hits := row & matches:
                row = (row + hits) | (row - hits)
        lengths.append((~row & full).bit_count())
    return lengths
