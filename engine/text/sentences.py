"""Cuts a story into sentences, whether it is prose or tokenised."""

import re

from storyjury.engine.text.tokens import ABBREVIATIONS

_ENDS = re.compile(r"""([!?]|(?<!\.)\.)["'\u201d\u2019)]*$""")
_TRAILS = re.compile(r"""[!?)]+|''|\u201d""")


def split_sentences(text: str) -> list[str]:
    has_capitals = text.lstrip()[:1].isupper()
    sentences: list[list[str]] = []
    ended = True
    for word in text.split():
        trails = bool(sentences and _TRAILS.fullmatch(word))
        # In `"Run!" she said.` the sentence goes on, which only its capitals can show.
        if not sentences or (ended and not trails and not (has_capitals and word[0].islower())):
            sentences.append([])
        sentences[-1].append(word)
        closes = bool(_ENDS.search(word)) and word.lower().lstrip('"(\u201c') not in ABBREVIATIONS
        ended = closes or (ended and trails)
    return [" ".join(words) for words in sentences]


def one_per_photo(text: str, photos: int, listed: list[str] | None = None) -> list[str] | None:
    """The story's parts, if as listed, by line or by sentence there is exactly one per photo."""
    if listed is not None:
        return listed if len(listed) == photos else None
    if photos == 1 and text.strip():
        return [" ".join(text.split())]
    lines = [" ".join(line.split()) for line in text.splitlines() if line.strip()]
    # Lines that stop in mid-sentence were only wrapped.
    if len(lines) == photos and all(_ENDS.search(line.removesuffix(" ''")) for line in lines):
        return lines
    sentences = split_sentences(text)
    return sentences if len(sentences) == photos else None
