"""The one formatter for what annotators and language models read: surface must not betray source.

Tokenised model output and ordinary prose come out alike: sentence case, ordinary spacing, straight
quotes, and everyday words for placeholders. A study shows the same text from start to end, so a
released version never changes: a new rule needs a new value of the design's `formatter`.
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from storyjury.db.stand_ins import PLACEHOLDER, with_names

_SIGNS = str.maketrans(
    {
        **dict.fromkeys("\u2018\u2019", "'"),
        **dict.fromkeys("\u201c\u201d", '"'),
        **dict.fromkeys("\u200b\ufeff\xad\0"),
        **dict.fromkeys("\u2013\u2014", " - "),
        "\u2026": "...",
    }
)
# Version 1 puts these in lower case, as it does the real names in other stories.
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
]
_LOWER_NAMES = [(rf"\[ ?{name} ?\]", word) for name, word in _STAND_INS.items()]
_MARKS = [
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
_MARKDOWN = [
    (r"(?m)^[ \t]*(?:```\w*|[-*_=]{3,})[ \t]*$", ""),
    (r"(?m)^[ \t]*(?:>+|[-*+\u2022]|[0-9]{1,2}[.)])[ \t]+(?=\S)", ""),
    (r"(?m)^[ \t]*#{1,6}[ \t]+(?![0-9]+ )(?=\S)", ""),
    (r"!?\[([^\[\]]*)\]\((?:https?://|www\.)[^\s()]*\)", r"\1"),
    # A story is cut at its photos, so the other half of a pair may be in another text.
    (r"(?<![\w*])\*{2,3}(?=[^\s*])|(?<=[^\s*])\*{2,3}(?![\w*])", ""),
    (r"(?<![\w*`])(\*|_{1,2}|`|~~)([^\s*_`~](?:[^*_`~]*[^\s*_`~])?)\1(?![\w*`])", r"\2"),
    # A heading or a list's entry must not run into what follows it.
    (r"(?<=\w)[ \t]*\n\s*(?=[A-Z])", ". "),
]
_TOKEN = re.compile(r"</?\s?(?:unk|eos|bos|sos|pad|start|end|s)\s?>|\bunk\b|-[lr]rb-", re.I)
_ALWAYS_CAPITAL = re.compile(
    r"\b(?:(?:mon|tues|wednes|thurs|fri|satur|sun)days?|january|february|april|june|july|august"
    r"|september|october|november|december|christmas|halloween|easter|thanksgiving"
    r"|(?:mrs?|ms|dr|prof|st)(?=\. \w))\b"
)


@lru_cache(4096)  # Each sentence is shown to several annotators.
def format_text(text: str) -> str:
    """Version 1: names in lower case, one name for each kind of placeholder, Markdown as typed."""
    text = " ".join(unicodedata.normalize("NFC", text).translate(_SIGNS).lower().split())
    return _as_prose(_replaced(text, _WORDS + _LOWER_NAMES))


@lru_cache(1024)
def format_story(*texts: str) -> tuple[str, ...]:
    """Version 2: names keep their capitals, people are told apart, and Markdown's marks go."""
    prose = map(_as_prose, with_names([_plain_words(text) for text in texts]))
    return tuple(_ALWAYS_CAPITAL.sub(lambda word: word[0].title(), text) for text in prose)


def _plain_words(text: str) -> str:
    text = _replaced(unicodedata.normalize("NFC", text), _MARKDOWN).translate(_SIGNS)
    text = " ".join((text.lower() if text.isupper() else text).split())
    text = _TOKEN.sub(lambda token: token[0].lower(), text)
    text = PLACEHOLDER.sub(lambda found: f"[{found[1].lower()}{found[2]}]", text)
    return _replaced(text, _WORDS)


def _replaced(text: str, rules: Sequence[tuple[str, str]]) -> str:
    for pattern, replacement in rules:
        text = re.sub(pattern, replacement, text)
    return text


def _as_prose(text: str) -> str:
    text = _replaced(" ".join(_replaced(text, _MARKS).split()), _SPACING)
    text = re.sub(r"(?<!\S)([\"'(]?)i(?=[ ',!?]|\.?$|\. )", r"\1I", text)
    text = _SENTENCE_START.sub(lambda start: start[0].upper(), text)
    return text + "." if text[-1:].isalnum() else text
