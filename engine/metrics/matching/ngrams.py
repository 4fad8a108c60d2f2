"""Counts the n-grams of many texts at once, as sorted integer arrays."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, count

import numpy as np
from numpy.typing import NDArray

Tokens = Sequence[str]
Integers = NDArray[np.int64]
Floats = NDArray[np.float64]
MAX_ORDER = 4


@dataclass(frozen=True, slots=True)
class Order:
    """The n-grams of one length. An entry is one n-gram in one text, sorted by both in turn."""

    keys: Integers  # Per n-gram, rising: its prefix's number * vocabulary size + its last token.
    gram: Integers
    text: Integers
    count: Integers


@dataclass(frozen=True, slots=True)
class NgramCounts:
    vocabulary: dict[str, int]
    lengths: Integers
    orders: list[Order]

    def numbers_in(self, other: "NgramCounts") -> list[Integers]:
        """For each order, the number that `other` gives each of these n-grams, or -1."""
        tokens = np.array([other.vocabulary.get(word, -1) for word in self.vocabulary], np.int64)
        numbers = [tokens]
        for mine, theirs in zip(self.orders[1:], other.orders[1:], strict=True):
            prefix, last = np.divmod(mine.keys, max(len(self.vocabulary), 1))
            prefix, last = numbers[-1][prefix], tokens[last]
            keys = prefix * len(other.vocabulary) + last
            places = np.searchsorted(theirs.keys, keys)
            known = (prefix >= 0) & (last >= 0) & (places < len(theirs.keys))
            known[known] = theirs.keys[places[known]] == keys[known]
            numbers.append(np.where(known, places, -1))
        return numbers


def count_ngrams(texts: Sequence[Tokens]) -> NgramCounts:
    vocabulary: dict[str, int] = defaultdict(count().__next__)
    lengths = np.fromiter(map(len, texts), np.int64, len(texts))
    total = int(lengths.sum())
    tokens = np.fromiter(map(vocabulary.__getitem__, chain.from_iterable(texts)), np.int64, total)
    text_at = np.repeat(np.arange(len(texts)), lengths)
    ends = np.cumsum(lengths)
    fits = np.ones(total, bool)  # Whether an n-gram that starts here stays inside its text.
    gram_at = np.zeros(total, np.int64)
    orders = []
    # Arrays are changed in place: on a large collection, fresh memory costs more than the sums.
    for extra in range(MAX_ORDER):
        if extra:
            fits[ends[lengths >= extra] - extra] = False
        gram_at *= len(vocabulary)
        gram_at[: max(total - extra, 0)] += tokens[extra:]
        keys, places = gram_at[fits], np.flatnonzero(fits)
        _sort(keys, places)
        text = text_at[places]
        new_gram = run_starts(keys)
        distinct = keys[new_gram]
        gram = np.cumsum(new_gram, out=keys)
        gram -= 1
        gram_at[places] = gram
        entries = np.flatnonzero(new_gram | run_starts(text))
        counts = np.diff(entries, append=len(gram))
        orders.append(Order(distinct, gram[entries], text[entries], counts))
    return NgramCounts(dict(vocabulary), lengths, orders)


def _sort(keys: Integers, places: Integers) -> None:
    """Sort both by key, then place. Packed into one integer, that is several times faster."""
    bits = int(places.max(initial=0)).bit_length()
    if int(keys.max(initial=0)).bit_length() + bits > 63:
        order = np.argsort(keys, kind="stable")
        keys[:], places[:] = keys[order], places[order]
        return
    keys <<= bits
    keys |= places
    keys.sort()
    np.bitwise_and(keys, (1 << bits) - 1, out=places)
    keys >>= bits


def run_starts(values: Integers) -> NDArray[np.bool_]:
    starts = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=starts[1:])
    return starts


def expand_ranges(starts: Integers, sizes: Integers) -> tuple[Integers, Integers]:
    """Every member of every range: which range it is in, and its value."""
    owner = np.repeat(np.arange(len(sizes)), sizes)
    return owner, np.arange(len(owner)) + (starts - np.cumsum(sizes) + sizes)[owner]


def sum_by(owner: Integers, values: Floats | Integers, size: int) -> Floats:
    return np.bincount(owner, values, size).astype(np.float64, copy=False)
