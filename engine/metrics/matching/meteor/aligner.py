"""Aligns many pairs of texts, in batches that threads share. No pair depends on another."""

import threading
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain, count
from typing import Any

import numba
import numpy as np

from storyjury.engine.java import MetricUnavailable
from storyjury.engine.metrics.matching.meteor.compiling import compile_for, step
from storyjury.engine.metrics.matching.meteor.counts import tally
from storyjury.engine.metrics.matching.meteor.formula import COLUMNS
from storyjury.engine.metrics.matching.meteor.index import Index, load_index
from storyjury.engine.metrics.matching.meteor.jar import Progress
from storyjury.engine.metrics.matching.meteor.lexicon import Lexicon
from storyjury.engine.metrics.matching.meteor.matches import (
    MOST_MATCHES,
    Matches,
    Text,
    find_matches,
)
from storyjury.engine.metrics.matching.meteor.phrases import Phrases, find_phrases
from storyjury.engine.metrics.matching.meteor.search import MOST_WORDS, Beam, search
from storyjury.engine.metrics.matching.meteor.texts import Texts, Vocabulary, encode
from storyjury.engine.metrics.matching.ngrams import Floats, Integers

_WORDS_PER_BATCH = 100_000
_LEAST_WORDS_PER_THREAD = 10_000
_loaded: list["Aligner"] = []
_loading = threading.Lock()


def align(pairs: Sequence[tuple[str, str]], progress: Progress | None = None) -> Floats:
    """A row of counts for each reference and candidate, which are lines as `as_line` gives."""
    return load_aligner(progress).counts(pairs, progress, numba.config.NUMBA_NUM_THREADS)


def load_aligner(progress: Progress | None = None) -> "Aligner":
    """The process's one aligner."""
    with _loading:
        if not _loaded:
            _loaded.append(Aligner(load_index(progress)))
        return _loaded[0]


class Aligner:
    def __init__(self, index: Index) -> None:
        self._index, self._lexicon = index, Lexicon(index)
        example = self._arguments(*encode(["a"], self._lexicon), np.zeros((1, 2), np.int64))
        self._align_batch = compile_for(_align_batch, *example)

    def counts(
        self, pairs: Sequence[tuple[str, str]], progress: Progress | None, threads: int
    ) -> Floats:
        numbers: dict[str, int] = defaultdict(count().__next__)
        lines = chain.from_iterable(pairs)
        numbered = np.fromiter(map(numbers.__getitem__, lines), np.int64).reshape(-1, 2)
        texts, vocabulary = encode(numbers, self._lexicon)
        lengths = np.diff(texts.starts)[numbered]
        if (too_long := (lengths > MOST_WORDS).any(axis=1)).any():
            raise _too_large(pairs[int(too_long.argmax())], f"one has over {MOST_WORDS:,} words")
        rows, done = np.zeros((len(pairs), COLUMNS)), 0
        batches = np.split(numbered, _batch_starts(lengths.sum(axis=1), threads))
        pool = ThreadPoolExecutor(threads)
        try:
            for found in pool.map(partial(self._batch_counts, texts, vocabulary), batches):
                rows[done : done + len(found)] = found
                done += len(found)
                if progress:
                    progress(done, len(pairs))
        finally:
            pool.shutdown(cancel_futures=True)
        if (unaligned := np.isnan(rows[:, 0])).any():
            reason = f"their words match in over {MOST_MATCHES:,} ways"
            raise _too_large(pairs[int(unaligned.argmax())], reason)
        return rows

    def _batch_counts(self, texts: Texts, vocabulary: Vocabulary, pairs: Integers) -> Floats:
        arguments = self._arguments(texts, vocabulary, pairs)
        self._align_batch(*arguments)
        rows: Floats = arguments[-1]
        return rows

    def _arguments(self, texts: Texts, vocabulary: Vocabulary, pairs: Integers) -> tuple[Any, ...]:
        """For `_align_batch`: just the texts of these pairs, and room to work in."""
        numbers, pairs = np.unique(pairs, return_inverse=True)
        texts = texts.take(numbers)
        longest = int(np.diff(texts.starts).max(initial=0))
        return (
            *(pairs.reshape(-1, 2), texts, vocabulary, self._index),
            Phrases.room_for(texts, self._index),
            Matches.room_for(texts, vocabulary, longest),
            Beam.room_for(longest),
            np.zeros((len(pairs), COLUMNS)),
        )


def _align_batch(
    pairs: Integers,
    texts: Texts,
    vocabulary: Vocabulary,
    index: Index,
    phrases: Phrases,
    matches: Matches,
    beam: Beam,
    rows: Floats,
) -> None:
    """It stops at a pair with too many matches, and marks its row with NaN."""
    find_phrases(texts, vocabulary, index, phrases)
    for pair in range(len(pairs)):
        reference = _text(texts, phrases, pairs[pair, 0])
        candidate = _text(texts, phrases, pairs[pair, 1])
        if not find_matches(reference, candidate, vocabulary, phrases, matches):
            rows[pair, 0] = np.nan
            return
        first = search(matches, len(reference.words), len(candidate.words), beam)
        tally(reference, candidate, vocabulary, matches, beam.chosen[first:], rows[pair])


@step
def _text(texts: Texts, phrases: Phrases, number: int) -> Text:
    start, stop = texts.starts[number], texts.starts[number + 1]
    return Text(texts.words[start:stop], phrases.at[start:stop])


def _batch_starts(words: Integers, threads: int) -> Integers:
    """Where to cut pairs with so many words, so that even a small call uses several threads."""
    size = np.clip(words.sum() // threads + 1, _LEAST_WORDS_PER_THREAD, _WORDS_PER_BATCH)
    return np.flatnonzero(np.diff(np.cumsum(words) // size)) + 1


def _too_large(pair: tuple[str, str], reason: str) -> MetricUnavailable:
    reference, story = (f"{text[:40]!r} ({len(text.split()):,} words)" for text in pair)
    return MetricUnavailable(
        f"METEOR cannot align the story that begins {story} with the reference that begins "
        f"{reference}: {reason}. Shorten one of them."
    )
