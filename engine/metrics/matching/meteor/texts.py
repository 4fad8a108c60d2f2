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
    described = map(lexicon.describe, [*numbers, "."])
    forms, stems, is_function, nodes, synsets = zip(*described, strict=True)
    keys = [_renumbered(keys) for keys in (forms, stems, chain.from_iterable(synsets))]
    one_each, size = np.arange(len(forms) + 1), len(forms)
    key_starts = [one_each, size + one_each, 2 * size + _starts(list(map(len, synsets)))]
    vocabulary = Vocabulary(
        keys[0], np.array(is_function), np.array(nodes), np.array(key_starts), np.concatenate(keys)
    )
    return Texts(words, _starts(lengths)), vocabulary


def _renumbered(values: Iterable[int]) -> Integers:
    return np.unique(np.fromiter(values, np.int64), return_inverse=True)[1]


def _starts(lengths: Sequence[int] | Integers) -> Integers:
    return np.append(0, np.cumsum(lengths, dtype=np.int64))
