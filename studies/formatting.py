"""The one formatter for what annotators read, so that a story's surface does not betray its source.

Tokenised model output and ordinary prose come out alike: sentence case, ordinary spacing, straight
quotes, and everyday words for placeholders. Nothing is read as markup.
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from storyjury.db.systems import Story

_SIGNS = str.maketrans(
    {
        **dict.fromkeys("\u2018\u2019", "'"),
        **dict.fromkeys("\u201c\u201d", '"'),
        **dict.fromkeys("\u200b\ufeff\xad\0"),
        **dict.fromkeys("\u2013\u2014", " - "),
        "\u2026": "...",
    }
)
# Names stay in lower case, as the real names in other stories must.
_STAND_INS = {
    "male": "john",
    "female": "mary",
    "location": "springfield",
    "organization": "riverside",
}
_PLACE = "(location|organization)"
_BEFORE_A_NAME = "in|to|at|of|from|for|near|around|about|and|visit|visited|visiting"
_WORDS = [
    (r"<(?:eos|bos|sos|pad|start|end)>|^<s> | </s>$", " "),
    (r"<\s?unk\s?>|\[\s?unk\s?\]|\b_?unk\b", "something"),
    # VIST writes these two without brackets, once for each word of the name that it hid.
    (rf"(?:\[ ?)?\b{_PLACE}\b(?: ?\])?(?:,? (?:\[ ?)?{_PLACE}\b(?: ?\])?)+", r"[\1]"),
    (rf"(?:^|\b({_BEFORE_A_NAME}) ){_PLACE}\b", r"\1 [\2]"),
    *((rf"\[ ?{name} ?\]", word) for name, word in _STAND_INS.items()),
    (r"(?<!\S)(?:``|'')(?!\S)", '"'),
    (r"-lrb-", "("),
    (r"-rrb-", ")"),
    (r"(?<=\w) ?-- ?(?=\w)", " - "),
]
_SPACING = [
    (r"(?<=\w) ?n ?' ?t\b", "n't"),
    (r"(?<=\w) ?' ?(s|re|ve|ll|d|m)\b", r"'\1"),
    (r"\b(gon|wan) na\b", r"\1na"),
    (r"\bgot ta\b", "gotta"),
    (r"\bcan not\b", "cannot"),
    (r" (?=[.,!?;:%)\u060c\u061f]+(?:[ \"']|$))", ""),
    (r"\( ", "("),
    (r"([$#]) (?=\d)", r"\1"),
    (r"(?<=[^\W\d])(,|\.\.\.)(?=[^\W\d])", r"\1 "),
    (r'" ?([^"]*?) ?"', r'"\1"'),
    (r"(?<!\S)' ([^']*?) '(?!\w)", r"'\1'"),
    (r"(?<=s) '(?![\w'])", "'"),
]
_SENTENCE_START = re.compile(r"""(?:^|(?<=[.!?] )|(?<=[.!?]["')] ))["'(]?\w""")


@lru_cache(4096)  # Each sentence is shown to several annotators.
def format_text(text: str) -> str:
    text = " ".join(unicodedata.normalize("NFC", text).translate(_SIGNS).lower().split())
    for pattern, replacement in _WORDS:
        text = re.sub(pattern, replacement, text)
    text = " ".join(text.split())
    for pattern, replacement in _SPACING:
        text = re.sub(pattern, replacement, text)
    text = re.sub(r"(?<!\S)([\"'(]?)i(?=[ ',!?]|\.?$|\. )", r"\1I", text)
    text = _SENTENCE_START.sub(lambda start: start[0].upper(), text)
    return text + "." if text[-1:].isalnum() else text


def sentences_for(story: Story, photos: int) -> list[str] | None:
    """One text per photo, or None if the story does not divide that way."""
    return story.sentences if story.sentences and len(story.sentences) == photos else None


def display(texts: Sequence[str], aligned: bool, uniform: bool) -> list[str]:
    """What an annotator reads: a text per photo if `aligned`, otherwise the story as one text."""
    shown = [format_text(text) if uniform else text for text in texts]
    return shown if aligned else [" ".join(filter(None, shown))]
