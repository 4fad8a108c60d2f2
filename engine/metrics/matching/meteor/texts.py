"""Texts as arrays of numbers, which is how the compiled steps read them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from storyjury.engine.metrics.matching.meteor.index import Numbers
from storyjury.engine.metrics.matching.meteor.lexicon import Lexicon
from storyjury.engine.metrics.matching.ngrams import Integers, expand_ranges


class Vocabulary(NamedTuple):
    """The different words of some texts. In each stage, two words match if they share a key."""

    forms: Integers
    is_function: NDArray[np.bool_]
    nodes: Integers
    key_starts: Integers  # [stages, words + 1]: ranges of `keys`.
    keys: Integers  # Forms, then stems, then synsets, each numbered from 0.


class Texts(NamedTuple):
    words: Numbers  # All of the texts, one after another.
    starts: Integers  # Per text. The next one's ends the range.

    def take(self, numbers: Integers) -> "Texts":
        lengths = self.starts[numbers + 1] - self.starts[numbers]
        return Texts(self.words[expand_ranges(self.starts[numbers], lengths)[1]], _starts(lengths))


def encode(lines: Iterable[str], lexicon: Lexicon) -> tuple[Texts, Vocabulary]:
    lines = list(lines)
    numbers: dict[str, int] = defaultdict(count().__next__)
    spelled = chain.from_iterable(map(str.split, lines))
    words = np.fromiter(map(numbers.__getitem__, spelled), np.int32)
    lengths = [line.count(" ") + 1 if line else 0 for line in lines]
    # An extra word, so that there is one even if every text is empty.
    return Texts(words, _starts(lengths)), _vocabulary([*numbers, "."], lexicon)


def _vocabulary(words: list[str], lexicon: Lexicon) -> Vocabulary:
    described, size = list(map(lexicon.describe, words)), len(words)
    facts = np.frombuffer(b"".join(described), np.int64)
    starts = _starts(np.fromiter(map(len, described), np.int64) // facts.itemsize)
    forms, stems, is_function, nodes = (facts[starts[:-1] + place] for place in range(4))
    owners, places = expand_ranges(starts[:-1] + 4, np.diff(starts) - 4)
    synsets = _renumbered(facts[places])
    shared = np.bincount(synsets)[synsets] > 1  # No other can match two different words.
    keys = _renumbered(forms), _renumbered(stems), _renumbered(synsets[shared])
    one_each = np.arange(size + 1)
    key_starts = one_each, size + one_each, 2 * size + np.searchsorted(owners[shared], one_each)
    return Vocabulary(keys[0], is_function > 0, nodes, np.array(key_starts), np.concatenate(keys))


def _renumbered(values: Integers) -> Integers:
    return np.unique(values, return_inverse=True)[1]


def _starts(lengths: Sequence[int] | Integers) -> Integers:
    return np.append(0, np.cumsum(lengths, dtype=np.int64))
