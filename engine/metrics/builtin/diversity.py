"""Measures of the text alone: length, repetition within a story, variety across stories."""

import numpy as np

from storyjury.engine.metrics.matching.ngrams import count_ngrams, sum_by
from storyjury.engine.metrics.matching.statistics import Statistics, averaged
from storyjury.engine.metrics.metric import Cases

_REPEATED_ORDER = 3


def length(cases: Cases) -> dict[str, Statistics]:
    return {"length": averaged(np.array([len(words) for words in _words(cases)], float))}


def repetition(cases: Cases) -> dict[str, Statistics]:
    """The percentage of a story's word trigrams that it has used before."""
    trigrams = count_ngrams(_words(cases)).orders[_REPEATED_ORDER - 1]
    repeated = sum_by(trigrams.text, trigrams.count - 1, len(cases.tokens))
    total = sum_by(trigrams.text, trigrams.count, len(cases.tokens))
    return {"repetition": averaged(100 * repeated / total.clip(1))}


def distinct(cases: Cases) -> dict[str, Statistics]:
    """Different word n-grams as a percentage of all, over the stories together (Li et al. 2016)."""
    return {
        f"distinct{n}": averaged(np.array([100 * len(order.keys) / max(order.count.sum(), 1)]))
        for n, order in enumerate(count_ngrams(_words(cases)).orders, 1)
    }


def _words(cases: Cases) -> list[list[str]]:
    words = {token for token in set().union(*cases.tokens) if any(map(str.isalnum, token))}
    return [[token for token in story if token in words] for story in cases.tokens]
