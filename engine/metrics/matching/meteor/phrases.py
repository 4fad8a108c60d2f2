"""Finds the table's phrases in a batch of texts, and the paraphrases that occur there too."""

from typing import NamedTuple

import numpy as np

from storyjury.engine.metrics.matching.meteor.compiling import step
from storyjury.engine.metrics.matching.meteor.index import LONGEST_PHRASE, Index, Numbers
from storyjury.engine.metrics.matching.meteor.texts import Texts, Vocabulary


class Phrases(NamedTuple):
    """The batch numbers its own phrases from 1, so that its lists are short and close together."""

    at: Numbers  # [word of the batch, length - 1]: the phrase that starts there, or 0.
    numbers: Numbers  # Per node of the index: its phrase, or 0.
    nodes: Numbers  # Per phrase.
    entries: Numbers  # Per phrase: its first place in `paraphrases`. The next one's ends the range.
    paraphrases: Numbers

    @classmethod
    def room_for(cls, texts: Texts, index: Index) -> "Phrases":
        most = len(texts.words) * LONGEST_PHRASE + 2
        return cls(
            np.zeros((len(texts.words), LONGEST_PHRASE), np.int32),
            np.zeros(len(index.last_word), np.int32),
            np.empty(most, np.int32),
            np.empty(most, np.int32),
            np.empty(len(index.paraphrases) + 1, np.int32),
        )


@step
def find_phrases(texts: Texts, vocabulary: Vocabulary, index: Index, phrases: Phrases) -> None:
    found = 0
    for text in range(len(texts.starts) - 1):
        stop = texts.starts[text + 1]
        for start in range(texts.starts[text], stop):
            node, end = vocabulary.nodes[texts.words[start]], start + 1
            while node >= 0:
                if not phrases.numbers[node]:
                    found += 1
                    phrases.numbers[node], phrases.nodes[found] = found, node
                phrases.at[start, end - start - 1] = phrases.numbers[node]
                if end == stop:
                    break
                node, end = _child(index, node, vocabulary.nodes[texts.words[end]]), end + 1
    _keep_present_paraphrases(index, phrases, found)


@step
def _child(index: Index, node: int, word: int) -> int:
    low, high = np.int64(index.children[node]), np.int64(index.children[node + 1])
    if low == high:
        return -1
    while high - low > 1:
        middle = (low + high) >> 1
        low, high = (middle, high) if index.last_word[middle] <= word else (low, middle)
    return int(low) if index.last_word[low] == word else -1


@step
def _keep_present_paraphrases(index: Index, phrases: Phrases, found: int) -> None:
    kept = 0
    for phrase in range(1, found + 1):
        node = phrases.nodes[phrase]
        phrases.entries[phrase] = kept
        for entry in range(index.entries[node], index.entries[node + 1]):
            phrases.paraphrases[kept] = phrases.numbers[index.paraphrases[entry]]
            kept += phrases.paraphrases[kept] != 0
    phrases.entries[found + 1] = kept
