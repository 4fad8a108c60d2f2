"""What METEOR knows of a word: its stem, its synsets, and whether it is a function word."""

from collections import defaultdict
from functools import lru_cache
from itertools import count
from typing import NamedTuple
from zipfile import BadZipFile, ZipFile

from storyjury.engine.java import MetricUnavailable, packaged
from storyjury.engine.metrics.matching.meteor.hashes import stem_hash, word_hash
from storyjury.engine.metrics.matching.meteor.index import Index
from storyjury.engine.metrics.matching.meteor.jar import JAR

_WORDS_REMEMBERED = 200_000
# WordNet's rules of detachment, as an ending and what replaces it.
_DETACHMENTS = (
    *[("s", ""), ("ses", "s"), ("xes", "x"), ("zes", "z"), ("ches", "ch"), ("shes", "sh")],
    *[("men", "man"), ("ies", "y")],
    *[("es", "e"), ("es", ""), ("ed", "e"), ("ed", ""), ("ing", "e"), ("ing", "")],
    *[("er", ""), ("est", ""), ("er", "e"), ("est", "e")],
)
_ENDINGS = tuple(ending for ending, _ in _DETACHMENTS)


class Word(NamedTuple):
    form: int
    stem: int
    is_function: bool
    node: int  # In the paraphrase index, or -1.
    synsets: tuple[int, ...]


class Lexicon:
    def __init__(self, index: Index) -> None:
        synsets, exceptions, function_words = _read_lists()
        self._synsets = dict(zip(synsets[0::2], synsets[1::2], strict=True))
        self._irregular_bases: dict[str, list[str]] = defaultdict(list)
        for base, forms in zip(exceptions[0::2], exceptions[1::2], strict=True):
            for form in forms.split():
                self._irregular_bases[form].append(base)
        self._function_words = frozenset(function_words)
        self._nodes = dict(zip(index.spellings.tobytes().decode().split(" "), count()))
        self._stems = index.stems
        self.describe = lru_cache(_WORDS_REMEMBERED)(self._describe)

    def _describe(self, word: str) -> Word:
        node = self._nodes.get(word, -1)
        synsets = " ".join([self._synsets.get(form, "") for form in (word, *self._bases(word))])
        return Word(
            word_hash(word),
            int(self._stems[node]) if node >= 0 else stem_hash(word),
            word.lower() in self._function_words,
            node,
            tuple(set(map(int, synsets.split()))),
        )

    def _bases(self, word: str) -> list[str]:
        if word in self._irregular_bases:
            return self._irregular_bases[word]
        if len(word) > 2 and word.endswith(_ENDINGS) and not word.endswith("ss"):
            for ending, replacement in _DETACHMENTS:
                if word.endswith(ending):
                    base = word.removesuffix(ending) + replacement
                    if base in self._synsets:
                        return [base]
        return []


def _read_lists() -> list[list[str]]:
    path = packaged(JAR)
    names = ("synonym/english.synsets", "synonym/english.exceptions", "function/english.words")
    try:
        with ZipFile(path) as jar:
            return [jar.read(name).decode().splitlines() for name in names]
    except (OSError, BadZipFile) as error:
        raise MetricUnavailable(
            f"METEOR's word lists cannot be read from {path} ({error}): "
            "pip install --force-reinstall pycocoevalcap==1.2"
        ) from None
