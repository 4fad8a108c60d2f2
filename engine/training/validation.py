"""Scores the networks in training on the validation split, under the `vist` protocol."""

import math
from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property
from itertools import chain

import numpy as np
import torch

from storyjury.engine.metrics.scoring.references import ReferenceIndex
from storyjury.engine.models.storyteller import evaluating
from storyjury.engine.models.teaching import Teacher
from storyjury.engine.runs.teller import Teller
from storyjury.engine.training.examples import Example, Examples

_METRICS = ("bleu4", "rouge_l", "cider")
_STORIES_PER_BATCH = 64


class Validation:
    def __init__(self, teller: Teller, examples: Examples) -> None:
        self._teller, self._examples = teller, examples
        self._albums: dict[str, list[Example]] = defaultdict(list)
        for story in examples.stories:
            self._albums[story.album].append(story)

    @cached_property
    def _references(self) -> ReferenceIndex:
        return ReferenceIndex(
            [[list(chain(*story.sentences)) for story in album] for album in self._albums.values()]
        )

    def __call__(self, select: str) -> tuple[dict[str, float], Mapping[str, object]]:
        """The scores, and the first story as a sample."""
        examples = self._examples
        firsts = [list(album[0].photos) for album in self._albums.values()]
        told = self._teller.tell_prepared(firsts, examples.features, examples.topics)
        metrics = [*_METRICS, "meteor"] if select == "meteor" else _METRICS
        stories = [" ".join(story.sentences).split() for story in told]
        statistics = self._references.statistics(metrics, stories, range(len(stories)))
        scores = {metric: statistics[metric].corpus() for metric in metrics}
        sample = {"sequence": examples.stories[0].sequence, "sample": told[0].sentences}
        return {"perplexity": self._perplexity(), **scores}, sample

    @torch.no_grad()
    def _perplexity(self) -> float:
        storyteller, examples = self._teller.networks.storyteller, self._examples
        gates, indices = storyteller.decoder.word_gates(), range(len(examples.stories))
        log_likelihood = tokens = 0.0
        with evaluating(storyteller):
            for start in indices[::_STORIES_PER_BATCH]:
                chosen = indices[start : start + _STORIES_PER_BATCH]
                batch = examples.batch_of(chosen, np.random.default_rng(0))
                teacher = Teacher(storyteller.decoder, gates, batch.sentences)
                storyteller.narrate(batch.photos, teacher)
                log_likelihood += teacher.log_likelihood().item()
                tokens += batch.token_count
        return math.exp(min(-log_likelihood / tokens, 700))
