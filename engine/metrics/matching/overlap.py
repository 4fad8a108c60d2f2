"""BLEU (Papineni et al. 2002) and CIDEr-D (Vedantam et al. 2015), as pycocoevalcap 1.2 has them."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from storyjury.engine.metrics.matching.ngrams import (
    MAX_ORDER,
    Floats,
    Integers,
    Tokens,
    count_ngrams,
    expand_ranges,
    run_starts,
    sum_by,
)
from storyjury.engine.metrics.matching.pairs import Pairs
from storyjury.engine.metrics.matching.statistics import Statistics, averaged

# These decide how stories with no matching n-gram rank among themselves.
_TINY, _SMALL = 1e-15, 1e-9
CIDER_SIGMA = 6.0


class NgramIndex:
    """The references' n-grams, searchable by n-gram and reference."""

    def __init__(self, references: Sequence[Tokens], group_sizes: Integers) -> None:
        self._counts = count_ngrams(references)
        self._size = len(references)
        # The weight of an n-gram that occurs in 0, 1, 2... groups.
        spread = np.arange(len(group_sizes) + 1).clip(1)
        self._idf = np.log(float(spread[-1])) - np.log(spread)
        group_of = np.repeat(np.arange(len(group_sizes)), group_sizes)
        self._entries, self._spread, self._norms = [], [], []
        for order in self._counts.orders:
            once_per_group = run_starts(order.gram) | run_starts(group_of[order.text])
            # The spare last cell answers for the unknown n-gram, -1.
            spread = np.bincount(order.gram[once_per_group], minlength=len(order.keys) + 1)
            weights = order.count * self._idf[spread][order.gram]
            self._entries.append(order.gram * self._size + order.text)
            self._spread.append(spread)
            self._norms.append(np.sqrt(sum_by(order.text, weights**2, self._size)))

    def statistics(self, candidates: Sequence[Tokens], pairs: Pairs) -> dict[str, Statistics]:
        counts = count_ngrams(candidates)
        size = len(candidates)
        correct = np.zeros((size, MAX_ORDER))
        cosines = np.zeros(len(pairs.candidate))
        for n, numbers in enumerate(counts.numbers_in(self._counts)):
            mine, theirs = counts.orders[n], self._counts.orders[n]
            gram = numbers[mine.gram]
            low = np.searchsorted(self._entries[n], gram * self._size + pairs.first[mine.text])
            high = np.searchsorted(self._entries[n], gram * self._size + pairs.stop[mine.text])
            entry, match = expand_ranges(low, high - low)
            kept = theirs.text[match] != pairs.left_out[mine.text[entry]]
            entry, match = entry[kept], match[kept]
            shared = np.minimum(mine.count[entry], theirs.count[match])

            clipped = np.zeros(len(gram), np.int64)
            np.maximum.at(clipped, entry, shared)
            correct[:, n] = sum_by(mine.text, clipped, size)

            # A reference that is left out adds nothing to the frequencies either.
            only_left_out = (high > low) & (clipped == 0)
            idf = self._idf[self._spread[n][gram] - only_left_out]
            norms = np.sqrt(sum_by(mine.text, (mine.count * idf) ** 2, size))
            scale = norms[pairs.candidate] * self._norms[n][pairs.reference]
            pair = pairs.number(mine.text[entry], theirs.text[match])
            products = sum_by(pair, shared * theirs.count[match] * idf[entry] ** 2, len(cosines))
            cosines += products / np.where(scale > 0, scale, 1.0)

        own, other = counts.lengths[pairs.candidate], self._counts.lengths[pairs.reference]
        closest = other[pairs.best(-np.abs(other - own) - 0.5 * (other > own))]
        guessed = (counts.lengths[:, None] - np.arange(MAX_ORDER)).clip(0)
        bleu = np.column_stack([counts.lengths, closest, correct, guessed])
        found = {f"bleu{n}": Statistics(bleu, partial(_bleu, n)) for n in range(1, MAX_ORDER + 1)}

        gap = (own - 1).clip(0) - (other - 1).clip(0)  # The usual scorer counts bigrams here.
        penalised = sum_by(
            pairs.candidate, cosines * np.exp(-(gap**2) / (2 * CIDER_SIGMA**2)), size
        )
        references = np.bincount(pairs.candidate, minlength=size)
        return found | {"cider": averaged(1000 * penalised / MAX_ORDER / references)}


def _bleu(order: int, sums: Floats) -> Floats:
    correct, guessed = sums[:, 2:][:, :order], sums[:, 2 + MAX_ORDER :][:, :order]
    precision = np.prod((correct + _TINY) / (guessed + _SMALL), axis=1) ** (1 / order)
    ratio = (sums[:, 0] + _TINY) / (sums[:, 1] + _SMALL)
    scores: Floats = 100 * precision * np.exp(np.minimum(1 - 1 / ratio, 0))
    return scores
