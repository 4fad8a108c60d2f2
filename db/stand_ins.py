"""Gives the people and places that a story hides behind placeholders names of their own."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count

_NAMES = {
    "male": ("John", "David", "Peter", "Tom", "Daniel", "Paul", "Kevin", "Brian"),
    "female": ("Mary", "Anna", "Laura", "Emma", "Susan", "Julia", "Nina", "Helen"),
    "location": ("Springfield", "Fairview", "Greenville", "Milford", "Ashland"),
    "organization": ("Riverside", "Northgate", "Hillcrest", "Westbrook", "Lakeside"),
}
PLACEHOLDER = re.compile(rf"\[ ?({'|'.join(_NAMES)})[ _]?([0-9]*) ?\]", re.IGNORECASE)
# Two alike in a row hide the two words of one name.
_MENTION_OR_STOP = re.compile(rf"(\[({'|'.join(_NAMES)})([0-9]*)\])(?: \1)*|[.!?]")


def with_names(texts: Sequence[str]) -> list[str]:
    """`[male1]` is one person throughout. A second `[male]` in one sentence is someone else.

    The placeholders must be in lower case and without spaces.
    """
    taken = set(re.findall(r"\w+", " ".join(texts).lower()))
    unused = {kind: _free(names, taken) for kind, names in _NAMES.items()}
    given: dict[tuple[str, str | int], str] = {}
    in_sentence: Counter[str] = Counter()

    def name(found: re.Match[str]) -> str:
        _, kind, number = found.groups()
        if kind is None:
            in_sentence.clear()
            return found[0]
        in_sentence[kind] += not number
        who = (kind, number or in_sentence[kind])
        if who not in given:
            given[who] = next(unused[kind])
        return given[who]

    named = []
    for text in texts:
        in_sentence.clear()
        named.append(_MENTION_OR_STOP.sub(name, text))
    return named


def _free(names: Sequence[str], taken: set[str]) -> Iterator[str]:
    yield from (name for name in names if name.lower() not in taken)
    yield from (f"{name} {lap}" for lap in count(2) for name in names)
