"""How well each sentence fits its photo."""

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from storyjury.engine.features.catalogue import encoder_tag
from storyjury.engine.metrics.functions import metric
from storyjury.engine.metrics.matching.ngrams import Floats
from storyjury.engine.metrics.story import Story
from storyjury.engine.text.tokens import vist_tokens

if TYPE_CHECKING:
    from storyjury.engine.features.encoders import Encoder

_TAG = encoder_tag("siglip")


@metric(
    model=_TAG.weights,
    batch=8,
    undefined="it needs one sentence per photo, and a data set imported with --photos DIR",
)
def grounding(stories: Sequence[Story]) -> list[float | None]:
    """100 times the mean cosine between each photo and its sentence, in SigLIP's space."""
    return [_grounding(story) if _can_judge(story) else None for story in stories]


def _can_judge(story: Story) -> bool:
    return bool(story.per_photo) and all(p.path or p.vector(_TAG) is not None for p in story.photos)


def _grounding(story: Story) -> float:
    vectors = {photo: photo.vector(_TAG) for photo in story.photos}
    if unseen := [photo for photo, vector in vectors.items() if vector is None]:
        vectors |= zip(unseen, _encoder().encode_photos([p.open() for p in unseen]), strict=True)
    # One spelling for all, so that prose and tokenised text score alike.
    texts = [" ".join(tokens) for tokens in vist_tokens(story.sentences)]
    pairs = zip(story.photos, texts, _encoder().encode_texts(texts), strict=True)
    cosines = [_cosine(np.asarray(vectors[p]), said) if text else 0.0 for p, text, said in pairs]
    return 100 * float(np.mean(cosines))


@cache
def _encoder() -> "Encoder":
    from storyjury.engine.features.encoders import load_encoder  # It brings in torch.

    return load_encoder(_TAG.encoder)


def _cosine(a: Floats, b: Floats) -> float:
    return float(a @ b / (np.linalg.norm(a) * np.linalg.norm(b)))
