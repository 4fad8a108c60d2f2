"""Tallies an alignment into the jar's 23 counts."""

from storyjury.engine.metrics.matching.meteor.compiling import step
from storyjury.engine.metrics.matching.meteor.formula import (
    CHUNKS,
    FUNCTION_WORDS,
    MATCHED,
    STAGES,
    WORDS,
)
from storyjury.engine.metrics.matching.meteor.index import Numbers
from storyjury.engine.metrics.matching.meteor.matches import Matches, Text
from storyjury.engine.metrics.matching.meteor.texts import Vocabulary
from storyjury.engine.metrics.matching.ngrams import Floats, Integers

_CANDIDATE, _REFERENCE = 0, 1


@step
def tally(
    reference: Text,
    candidate: Text,
    vocabulary: Vocabulary,
    matches: Matches,
    chosen: Integers,
    row: Floats,
) -> None:
    for side, text in ((_CANDIDATE, candidate), (_REFERENCE, reference)):
        for word in text.words:
            row[WORDS + side] += 1
            row[FUNCTION_WORDS + side] += vocabulary.is_function[word]
    end = candidate_end = -1
    for number in chosen:
        match = matches.listed[number]
        start, candidate_start = match.start, match.candidate_start
        if start != end or candidate_start != candidate_end:
            row[CHUNKS] += 1
        end, candidate_end = start + match.length, candidate_start + match.candidate_length
        for side, words in (
            (_CANDIDATE, candidate.words[candidate_start:candidate_end]),
            (_REFERENCE, reference.words[start:end]),
        ):
            _tally_matched(words, side, match.stage, vocabulary, row)


@step
def _tally_matched(
    words: Numbers, side: int, stage: int, vocabulary: Vocabulary, row: Floats
) -> None:
    for word in words:
        row[STAGES + 4 * stage + 2 * vocabulary.is_function[word] + side] += 1
        row[MATCHED + side] += 1
