"""The jar compares words, and their stems, by Java's hash. So `n't` is the same word as `let`."""

# Not `snowballstemmer.stemmer`, which hands over to any installed version of PyStemmer.
from snowballstemmer.english_stemmer import EnglishStemmer


def word_hash(word: str) -> int:
    return _java_hash(_as_java_holds(word))


def stem_hash(word: str) -> int:
    return _java_hash(EnglishStemmer().stemWord(_as_java_holds(word)))


def _as_java_holds(word: str) -> str:
    """In UTF-16, where an emoji is two characters."""
    if word.isascii():
        return word
    _byte_order, *units = memoryview(word.encode("utf-16")).cast("H")
    return "".join(map(chr, units))


def _java_hash(units: str) -> int:
    value = 0
    for unit in map(ord, units):
        value = (31 * value + unit) & 0xFFFFFFFF
    return value
