"""Metrics as rewards, on a scale of 0 to 1. CIDEr's frequencies are the training split's."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence

import torch
from torch import Tensor

from storyjury.engine.data.vocabulary import END_WORD
from storyjury.engine.metrics.scoring.references import ReferenceIndex
from storyjury.engine.training.examples import Batch, Examples


def _as_text(sentences: Iterable[Sequence[str]], metric: str) -> list[str]:
    # Blind to where sentences end, CIDEr would teach the policy to stop on "with a".
    end = [END_WORD] if metric == "cider" else []
    return [word for sentence in sentences for word in (*sentence, *end)]


class _References:
    def __init__(self, texts: Iterable[tuple[Hashable, list[str]]], metric: str) -> None:
        groups = defaultdict(list)
        for key, text in texts:
            groups[key].append(text)
        self._items = {key: item for item, key in enumerate(groups)}
        self._index, self._metric = ReferenceIndex(list(groups.values())), metric

    def score(self, keys: Iterable[Hashable], texts: Sequence[list[str]]) -> Tensor:
        scores = self._index.score(self._metric, texts, [self._items[key] for key in keys])
        return torch.from_numpy(scores / 100).float()


class StoryReward:
    """A story's score against its album's stories, given to each of its sentences."""

    def __init__(self, examples: Examples, metric: str) -> None:
        self._vocabulary, self._metric = examples.vocabulary, metric
        texts = ((story.album, _as_text(story.sentences, metric)) for story in examples.stories)
        self._references = _References(texts, metric)

    def __call__(self, batch: Batch, words: Tensor) -> Tensor:
        albums = [example.album for example in batch.examples]
        scores = self._score(albums, self._stories(batch, words))
        return scores[[story for story, _ in batch.photos.layout.cells]].to(words.device)

    def without_each(self, batch: Batch, words: Tensor) -> Tensor:
        """For each sentence, the score of the rest of its story.

        The policy samples its sentences independently, so this is a baseline that adds no bias.
        """
        stories, cells = self._stories(batch, words), batch.photos.layout.cells
        rests = [stories[story][:place] + stories[story][place + 1 :] for story, place in cells]
        albums = [batch.examples[story].album for story, _ in cells]
        return self._score(albums, rests).to(words.device)

    def _stories(self, batch: Batch, words: Tensor) -> list[list[list[str]]]:
        sentences = [self._vocabulary.decode(row) for row in words.tolist()]
        return batch.photos.layout.to_stories(sentences)

    def _score(self, albums: list[str], stories: list[list[list[str]]]) -> Tensor:
        return self._references.score(albums, [_as_text(story, self._metric) for story in stories])


class SentenceReward:
    """A sentence's CIDEr against what people wrote at that place of that sequence."""

    def __init__(self, examples: Examples) -> None:
        self._vocabulary = examples.vocabulary
        texts = (
            ((story.photos, position), _as_text([sentence], "cider"))
            for story in examples.stories
            for position, sentence in enumerate(story.sentences)
        )
        self._references = _References(texts, "cider")

    def __call__(self, batch: Batch, words: Tensor) -> Tensor:
        cells = batch.photos.layout.cells
        return self._references.score(
            ((batch.examples[story].photos, position) for story, position in cells),
            [_as_text([self._vocabulary.decode(row)], "cider") for row in words.tolist()],
        ).to(words.device)
