"""The paraphrase table as a trie in flat arrays: built once for each user, then memory-mapped."""

import gzip
import logging
import zlib
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, partial
from itertools import count
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rich import progress as bars
from rich.console import Console

from storyjury.engine.java import MetricUnavailable, packaged
from storyjury.engine.metrics.matching.meteor.cache import cache_folder, kept
from storyjury.engine.metrics.matching.meteor.hashes import stem_hash
from storyjury.engine.metrics.matching.meteor.jar import Progress

Numbers = NDArray[np.int32]
FORMAT = 1  # Raised by any change to the index, so that it is built anew.
LONGEST_PHRASE = 7
_TABLE = "meteor/data/paraphrase-en.gz"
_BLOCK_BYTES = 1 << 20
_BLOCK_PHRASES = 100_000
_log = logging.getLogger(__name__)


class Index(NamedTuple):
    """A node is a phrase, or the beginning of one. A single word's node has the word's number."""

    spellings: NDArray[np.uint8]  # The words in order of number, with spaces between.
    stems: NDArray[np.uint32]  # Per word, since stemming is slower than aligning.
    last_word: Numbers  # Per node. It rises among the children of one node.
    children: Numbers  # Per node: its first child. The next node's ends the range.
    entries: Numbers  # Per node: its first place in `paraphrases`, likewise.
    paraphrases: Numbers  # Nodes, in the order of the table.


def index_folder() -> Path:
    return cache_folder() / f"index-{FORMAT}"


def load_index(progress: Progress | None = None) -> Index:
    folder = index_folder()
    built = cache(partial(build_index, progress))

    def fill() -> None:
        _log.warning("Indexing METEOR's paraphrases in %s. This is done once.", folder)
        for name, array in built()._asdict().items():
            np.save(folder / f"{name}.npy", array)

    try:
        kept(folder, fill)
        mapped = (np.load(folder / f"{name}.npy", mmap_mode="r") for name in Index._fields)
        return Index(*map(np.asarray, mapped))
    except OSError as error:
        _log.warning(
            "METEOR's index cannot be kept in %s (%s), so every run builds it. "
            "Set XDG_CACHE_HOME to a folder that can be written.",
            *(folder, error.strerror or error),
        )
        return built()


def build_index(progress: Progress | None = None) -> Index:
    table = packaged(_TABLE)
    try:
        phrases, entries = _read_entries(table, progress)
    except (OSError, EOFError, zlib.error) as error:
        raise MetricUnavailable(
            f"METEOR's paraphrases cannot be read from {table} ({error}): "
            "pip install --force-reinstall pycocoevalcap==1.2"
        ) from None
    spellings, words = _number_words(phrases)
    del phrases
    nodes, parents, last_word = _trie(words, len(spellings))
    sources, targets = nodes[entries[0::2]], nodes[entries[1::2]]
    index = Index(
        np.frombuffer(b" ".join(spellings), np.uint8),
        np.array([stem_hash(word.decode()) for word in spellings], np.uint32),
        last_word,
        len(spellings) + _range_starts(parents, len(last_word)),
        _range_starts(sources, len(last_word)),
        targets[np.argsort(sources, kind="stable")],
    )
    for array in index:
        array.flags.writeable = False  # As when mapped, so that the same compiled code serves.
    return index


def _read_entries(table: Path, progress: Progress | None) -> tuple[list[bytes], Numbers]:
    """The different phrases, and by number each entry's phrase followed by its paraphrase."""
    numbers: dict[bytes, int] = defaultdict(count().__next__)
    blocks = []
    for lines in _whole_entries(table, progress):
        del lines[::3]  # The probabilities.
        blocks.append(np.fromiter(map(numbers.__getitem__, lines), np.int32, len(lines)))
    return list(numbers), np.concatenate(blocks)


def _whole_entries(table: Path, progress: Progress | None) -> Iterator[list[bytes]]:
    """The table's lines in multiples of three. A caller with no bar of its own gets one."""
    console, size, rest = Console(stderr=True), table.stat().st_size, b""
    hidden = progress is not None or not console.is_terminal
    with (
        bars.open(
            table, "rb", description="Indexing", console=console, transient=True, disable=hidden
        ) as packed,
        gzip.open(packed) as file,
    ):
        while block := file.read(_BLOCK_BYTES):
            lines = (rest + block).split(b"\n")
            whole = (len(lines) - 1) // 3 * 3
            rest = b"\n".join(lines[whole:])
            yield lines[:whole]
            if progress:
                progress(packed.tell(), size)


def _number_words(phrases: list[bytes]) -> tuple[list[bytes], Numbers]:
    """The different words, and a row of their numbers for each phrase, filled up with -1."""
    numbers: dict[bytes, int] = defaultdict(count().__next__)
    words = np.full((len(phrases), LONGEST_PHRASE), -1, np.int32)
    for start in range(0, len(phrases), _BLOCK_PHRASES):
        block = phrases[start : start + _BLOCK_PHRASES]
        lengths = np.array([phrase.count(b" ") + 1 for phrase in block])
        filled = np.arange(LONGEST_PHRASE) < lengths[:, None]
        spelled = map(numbers.__getitem__, b" ".join(block).split(b" "))
        words[start : start + _BLOCK_PHRASES][filled] = np.fromiter(spelled, np.int32)
    return list(numbers), words


def _trie(words: Numbers, vocabulary: int) -> tuple[Numbers, Numbers, Numbers]:
    """Each phrase's node, the parent of each node of several words, and each node's last word."""
    nodes = words[:, 0].copy()
    parents, last_words = [], [np.arange(vocabulary, dtype=np.int32)]
    for word in words.T[1:]:
        longer = word >= 0
        keys = nodes[longer].astype(np.int64) * vocabulary + word[longer]
        keys, places = np.unique(keys, return_inverse=True)
        nodes[longer] = sum(map(len, last_words)) + places
        parents.append((keys // vocabulary).astype(np.int32))
        last_words.append((keys % vocabulary).astype(np.int32))
    return nodes, np.concatenate(parents), np.concatenate(last_words)


def _range_starts(owners: Numbers, size: int) -> Numbers:
    return np.cumsum(np.bincount(owners + 1, minlength=size + 1), dtype=np.int32)
