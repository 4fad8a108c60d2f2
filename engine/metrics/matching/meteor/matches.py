"""Lists every possible match between a candidate and a reference, in the order of the jar."""

from typing import NamedTuple

import numpy as np
from numba import int64
from numba.cpython.unsafe.numbers import trailing_zeros

from storyjury.engine.metrics.matching.meteor.compiling import step
from storyjury.engine.metrics.matching.meteor.index import LONGEST_PHRASE, Numbers
from storyjury.engine.metrics.matching.meteor.phrases import Phrases
from storyjury.engine.metrics.matching.meteor.texts import Texts, Vocabulary
from storyjury.engine.metrics.matching.ngrams import Integers

EXACT, STEM, SYNONYM, PARAPHRASE = range(4)
MOST_MATCHES = 10_000_000  # In one pair. Two stories have about 200.
_MATCH = np.dtype(
    [
        ("start", np.int32),  # In the reference.
        ("candidate_start", np.int32),
        ("length", np.int8),
        ("candidate_length", np.int8),
        ("stage", np.int8),
        ("weight", np.int8),
    ],
    align=True,
)


class Text(NamedTuple):
    words: Numbers
    phrases: Numbers  # Its rows of `Phrases.at`.


class Matches(NamedTuple):
    """Room for one pair's matches. Memory that a pair does not reach is never used."""

    found: np.ndarray  # As the stages find them.
    listed: np.ndarray  # The same, by where they start in the reference.
    starts: Integers  # Per word of the reference: its first in `listed`.
    touching: Integers  # [reference or candidate, word]: how many matches cover it.
    holders: Integers  # Per key: as bits, which of 64 words of the candidate have it.
    first_place: Numbers  # Per phrase: where it is first in a text, or 0.
    next_place: Numbers  # Per place: where its phrase is next, or 0.

    @classmethod
    def room_for(cls, texts: Texts, vocabulary: Vocabulary, longest: int) -> "Matches":
        return cls(
            np.empty(MOST_MATCHES, _MATCH),
            np.empty(MOST_MATCHES, _MATCH),
            np.empty(longest + 2, np.int64),
            np.empty((2, longest), np.int64),
            np.zeros(len(vocabulary.keys), np.int64),
            np.zeros(len(texts.words) * LONGEST_PHRASE + 1, np.int32),
            np.empty((longest + 1) * 8, np.int32),
        )


@step
def find_matches(
    reference: Text, candidate: Text, vocabulary: Vocabulary, phrases: Phrases, matches: Matches
) -> bool:
    """False if they do not fit."""
    size: int = int64(0)
    if _are_identical(reference, candidate, vocabulary):
        # Of all the exact matches, the search would choose these.
        for at in range(len(reference.words)):
            size = _add(matches, size, EXACT, at, 1, at, 1)
    else:
        for stage in range(PARAPHRASE):
            size = _match_words(stage, reference, candidate, vocabulary, matches, size)
        for exchanged in (False, True):
            one, other = (candidate, reference) if exchanged else (reference, candidate)
            size = _match_phrases(one, other, exchanged, phrases, matches, size)
    if size > len(matches.found):
        return False
    _list_by_start(matches, size, len(reference.words))
    _count_touches(matches, size, len(reference.words), len(candidate.words))
    return True


@step
def is_certain(matches: Matches, position: int) -> bool:
    """Whether one match starts here, and no other touches any of its words."""
    if matches.starts[position + 1] - matches.starts[position] != 1:
        return False
    match = matches.listed[matches.starts[position]]
    touches = 0
    for offset in range(match.length):
        touches += matches.touching[0, match.start + offset]
    for offset in range(match.candidate_length):
        touches += matches.touching[1, match.candidate_start + offset]
    return bool(touches == match.length + match.candidate_length)


@step
def _are_identical(one: Text, other: Text, vocabulary: Vocabulary) -> bool:
    if len(one.words) != len(other.words):
        return False
    for at in range(len(one.words)):
        if vocabulary.forms[one.words[at]] != vocabulary.forms[other.words[at]]:
            return False
    return True


@step
def _match_words(
    stage: int,
    reference: Text,
    candidate: Text,
    vocabulary: Vocabulary,
    matches: Matches,
    size: int,
) -> int:
    """Words that share a key, taking 64 of the candidate's at a time."""
    keys, starts, forms = vocabulary.keys, vocabulary.key_starts[stage], vocabulary.forms
    for block in range(0, len(candidate.words), 64):
        words = candidate.words[block : block + 64]
        for offset, word in enumerate(words):
            for key in range(starts[word], starts[word + 1]):
                matches.holders[keys[key]] |= 1 << offset
        for at, word in enumerate(reference.words):
            sharing = 0
            for key in range(starts[word], starts[word + 1]):
                sharing |= matches.holders[keys[key]]
            while sharing and size <= len(matches.found):
                offset = trailing_zeros(sharing)
                sharing ^= 1 << offset
                if stage == EXACT or forms[word] != forms[words[offset]]:
                    size = _add(matches, size, stage, at, 1, block + offset, 1)
        for word in words:
            for key in range(starts[word], starts[word + 1]):
                matches.holders[keys[key]] = 0
    return size


@step
def _match_phrases(
    one: Text, other: Text, exchanged: bool, phrases: Phrases, matches: Matches, size: int
) -> int:
    """Each phrase of one text, with each of its paraphrases, wherever that is in the other."""
    _note_places(other, matches)
    for start in range(len(one.words)):
        for length in range(1, LONGEST_PHRASE + 1):
            phrase = one.phrases[start, length - 1]
            if not phrase or size > len(matches.found):
                break
            for entry in range(phrases.entries[phrase], phrases.entries[phrase + 1]):
                place = matches.first_place[phrases.paraphrases[entry]]
                while place:
                    there, span = place >> 3, place & 7
                    if exchanged:
                        size = _add(matches, size, PARAPHRASE, there, span, start, length)
                    else:
                        size = _add(matches, size, PARAPHRASE, start, length, there, span)
                    place = matches.next_place[place]
    for start in range(len(other.words)):
        for length in range(LONGEST_PHRASE):
            matches.first_place[other.phrases[start, length]] = 0
    return size


@step
def _note_places(text: Text, matches: Matches) -> None:
    """Chain each phrase's places from left to right. A place is 8 * start + length."""
    for start in range(len(text.words) - 1, -1, -1):
        for length in range(1, LONGEST_PHRASE + 1):
            phrase, place = text.phrases[start, length - 1], 8 * start + length
            if not phrase:
                break
            matches.next_place[place] = matches.first_place[phrase]
            matches.first_place[phrase] = place


@step
def _add(
    matches: Matches,
    size: int,
    stage: int,
    start: int,
    length: int,
    candidate_start: int,
    candidate_length: int,
) -> int:
    if size < len(matches.found):
        match = matches.found[size]
        match.stage, match.start, match.length = stage, start, length
        match.candidate_start, match.candidate_length = candidate_start, candidate_length
        match.weight = 2 if stage == EXACT else length // 2 + candidate_length // 2
    return size + 1


@step
def _list_by_start(matches: Matches, size: int, words: int) -> None:
    """A counting sort, so that those with one start keep their order."""
    starts = matches.starts
    for position in range(words + 2):
        starts[position] = 0
    for number in range(size):
        starts[matches.found[number].start + 2] += 1
    for position in range(2, words + 2):
        starts[position] += starts[position - 1]
    for number in range(size):
        following = matches.found[number].start + 1
        matches.listed[starts[following]] = matches.found[number]
        starts[following] += 1


@step
def _count_touches(matches: Matches, size: int, words: int, candidate_words: int) -> None:
    for position in range(max(words, candidate_words)):
        matches.touching[0, position] = matches.touching[1, position] = 0
    for number in range(size):
        match = matches.found[number]
        for offset in range(match.length):
            matches.touching[0, match.start + offset] += 1
        for offset in range(match.candidate_length):
            matches.touching[1, match.candidate_start + offset] += 1
