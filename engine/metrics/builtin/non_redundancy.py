"""RoViST-NR (Wang et al. 2022): how little a story repeats its words."""

import math
import re
from collections import Counter
from itertools import combinations, pairwise
from statistics import fmean

from storyjury.engine.metrics.functions import metric
from storyjury.engine.metrics.story import Story
from storyjury.engine.text.sentences import split_sentences

_BLOCK = 4
# Close to NLTK's, which the authors use: case stays, and clitics and brackets stand alone.
_CLITIC = r"(?:n't|'(?:s|m|d|re|ve|ll))\b"
_TOKEN = re.compile(
    rf"{_CLITIC} | (?:(?!{_CLITIC})(?:\w|(?<=\w)[-./'](?=\w)|(?<=\d)[,:](?=\d)))+"
    r"| \.\.\. | -- | `` | '' | \S",
    re.VERBOSE | re.IGNORECASE,
)


@metric(version=1, undefined="it needs two sentences")
def non_redundancy(story: Story) -> float:
    """100 less the words shared between and within sentences."""
    text = story.text.replace("\u2019", "'")
    sentences = [_TOKEN.findall(sentence)[:-1] for sentence in split_sentences(text)]
    if len(sentences) < 2:
        return math.nan if sentences else 0.0
    counted = list(map(Counter, sentences))
    between = fmean(_overlap(one, other) for one, other in combinations(counted, 2))
    within = [
        _overlap(one, other)
        for words in sentences
        for one, other in pairwise(
            Counter(words[start : start + _BLOCK]) for start in range(0, len(words), _BLOCK)
        )
    ]
    return 100 * (1 - (between + fmean(within or [0])) / 2)


def _overlap(one: Counter[str], other: Counter[str]) -> float:
    """Pairs of equal words over different words. With repeats it passes 1, as the authors' does."""
    equal_pairs = sum(count * other[word] for word, count in one.items())
    return equal_pairs / max(len(one.keys() | other.keys()), 1)
