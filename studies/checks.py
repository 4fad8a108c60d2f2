"""Attention checks: a person's story against nonsense of about its length."""

from collections.abc import Collection, Iterable, Sequence
from random import Random

_FEWEST_WORDS = 5
_MOST_WORDS = 40
_SPARE_WORDS = ("table", "under", "green", "of", "slowly", "the", "window", "and")


def word_pool(texts: Iterable[str]) -> list[str]:
    words = (word.strip('.,!?;:"()') for text in texts for word in text.split())
    pool = [word for word in words if word.isalpha()]
    return pool if len(set(pool)) > 1 else list(_SPARE_WORDS)


def damage(sentences: Sequence[str], pool: Sequence[str], rng: Random) -> list[str]:
    """For each sentence, words drawn from all over the study, with one said three times running."""
    damaged = []
    for sentence in sentences:
        length = min(max(len(sentence.split()) - 1, _FEWEST_WORDS), _MOST_WORDS)
        words = rng.choices(pool, k=length - 2)
        stutter = rng.randrange(len(words))
        words[stutter:stutter] = [words[stutter]] * 2
        damaged.append(" ".join(words) + ".")
    return damaged


def passes(chosen_stories: Collection[int | None]) -> bool:
    """The sound story must win most questions. None stands for a tie or the damaged text."""
    return 2 * sum(story is not None for story in chosen_stories) > len(chosen_stories)
