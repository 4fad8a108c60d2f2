"""Measures of the text alone: length, repetition within a story, variety across stories."""

from collections.abc import Sequence

from storyjury.engine.metrics.matching.ngrams import Floats, Tokens, count_ngrams, sum_by
from storyjury.engine.metrics.table import DISTINCT

STORY_MEASURES = ("length", "repetition")
_REPEATED_ORDER = 3


def story_measures(stories: Sequence[Tokens]) -> dict[str, Floats]:
    """Per story: its words, and the percentage of its word trigrams that it has used before."""
    counts = count_ngrams(_words(stories))
    trigrams = counts.orders[_REPEATED_ORDER - 1]
    repeated = sum_by(trigrams.text, trigrams.count - 1, len(stories))
    total = sum_by(trigrams.text, trigrams.count, len(stories))
    return {"length": counts.lengths.astype(float), "repetition": 100 * repeated / total.clip(1)}


def distinct_ngrams(stories: Sequence[Tokens]) -> dict[str, float]:
    """Different word n-grams as a percentage of all, over the stories together (Li et al. 2016)."""
    orders = count_ngrams(_words(stories)).orders
    return {
        name: 100 * len(order.keys) / max(int(order.count.sum()), 1)
        for name, order in zip(DISTINCT, orders, strict=True)
    }


def _words(stories: Sequence[Tokens]) -> list[list[str]]:
    return [[token for token in story if any(map(str.isalnum, token))] for story in stories]
