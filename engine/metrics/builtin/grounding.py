"""How well each sentence fits its photo. A story that cannot be judged gets NaN."""

from collections.abc import Sequence

import numpy as np

from storyjury.db.datasets import Dataset, Photo, load_sequences
from storyjury.db.errors import UserError
from storyjury.db.systems import Story
from storyjury.db.workspace import Workspace
from storyjury.engine.features.catalogue import encoder_tag
from storyjury.engine.features.encoders import Encoder, load_encoder
from storyjury.engine.features.extraction import stored_picture
from storyjury.engine.features.store import list_features
from storyjury.engine.metrics.matching.ngrams import Floats
from storyjury.engine.metrics.scoring.scorer import Progress
from storyjury.engine.text.tokens import vist_tokens

_ENCODER = "siglip"
_STORIES_AT_ONCE = 8


def grounding(
    workspace: Workspace,
    dataset: Dataset,
    stories: Sequence[Story],
    progress: Progress | None = None,
) -> Floats:
    """100 times the mean cosine between each photo and its sentence, in SigLIP's space."""
    with workspace.read() as connection:
        photos = {s.id: s.photos for s in load_sequences(connection, dataset.id, stories[0].split)}
    tag = encoder_tag(_ENCODER)
    vectors = {
        key: features.matrix[row]
        for features in list_features(workspace, dataset)
        if features.tag == tag
        for key, row in features.rows.items()
    }
    usable = {
        n for n, shown in photos.items() if all(p.thumbnail or p.key in vectors for p in shown)
    }
    if not usable:
        raise UserError(
            f"Grounding needs photos, and no {stories[0].split} sequence of {dataset.name!r} has "
            "all of its own. Import the data set again with --photos DIR."
        )
    judged = [
        (at, photos[story.sequence_id], story.sentences)
        for at, story in enumerate(stories)
        if story.sequence_id is not None and story.sequence_id in usable and story.sentences
    ]
    # One spelling for all, so that prose and tokenised text score alike.
    tokens = iter(vist_tokens([text for _, _, sentences in judged for text in sentences]))
    encoder, values = load_encoder(_ENCODER), np.full(len(stories), np.nan)
    said: dict[str, Floats] = {}
    for start in range(0, len(judged), _STORIES_AT_ONCE):
        batch = [
            (at, shown, [" ".join(next(tokens)) for _ in sentences])
            for at, shown, sentences in judged[start : start + _STORIES_AT_ONCE]
        ]
        unseen = {p.key: p for _, shown, _ in batch for p in shown if p.key not in vectors}
        vectors |= zip(unseen, _encode(workspace, encoder, list(unseen.values())), strict=True)
        new = list(dict.fromkeys(t for _, _, texts in batch for t in texts if t not in said))
        said |= zip(new, encoder.encode_texts(new), strict=True)
        for at, shown, texts in batch:
            pairs = zip(shown, texts, strict=True)
            cosines = [_cosine(vectors[p.key], said[t]) if t else 0.0 for p, t in pairs]
            values[at] = 100 * np.mean(cosines)
        if progress:
            progress(start + len(batch), len(judged))
    return values


def _encode(workspace: Workspace, encoder: Encoder, photos: Sequence[Photo]) -> list[Floats]:
    return list(encoder.encode_photos([stored_picture(workspace, photo) for photo in photos]))


def _cosine(a: Floats, b: Floats) -> float:
    return float(a @ b / (np.linalg.norm(a) * np.linalg.norm(b)))
