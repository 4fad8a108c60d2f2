"""Works out what a file's keys stand for: albums, photo sequences or stories."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from storyjury.db.errors import UserError, some_of, unknown_name
from storyjury.db.files.predictions import Prediction

KEY_KINDS = ("story", "sequence", "album")
_BETWEEN_PHOTOS = re.compile(r"[\W_]+")
NO_PHOTOS = "are keyed by album alone, so they do not say which photos they tell"


class Telling(NamedTuple):
    """A story by a person or a system, with its place in a data set."""

    text: str
    album: str
    sequence: str | None = None
    key: str | None = None  # Its own id, in the file it came from.
    photos: tuple[str, ...] | None = None
    sentences: list[str] | None = None


@dataclass(frozen=True)
class Located:
    stories: list[Telling]
    kind: str  # One of KEY_KINDS.
    notes: list[str]


def locate(
    predictions: Sequence[Prediction],
    references: Sequence[Telling],
    source: str,
    kind: str | None = None,
) -> Located:
    """Place each prediction among the references, reading its key in the way that fits most."""
    if kind is not None and kind not in KEY_KINDS:
        raise unknown_name("kind of key", kind, KEY_KINDS)
    readings = _readings(predictions, references)
    kind = kind or _likeliest(readings, predictions, source)
    stories, unknown, without_photos = [], [], []
    for told, place, album in zip(predictions, readings[kind], readings["album"], strict=True):
        key = told.key if told.photos is None else None
        if place is not None and kind != "album":
            known = (place.album, place.sequence, key, place.photos)
            stories.append(Telling(told.text, *known, told.sentences))
        elif album is not None and (kind == "album" or told.photos is not None):
            stories.append(Telling(told.text, album.album, None, key, told.photos))
            if kind != "album":
                without_photos.append(told.key)
        else:
            unknown.append(told.key)
    if not stories:
        raise _nothing_in_common(predictions, references, source)
    notes = []
    if unknown:
        notes.append(
            f"{source}: {len(unknown):,} of {len(predictions):,} stories have ids that are missing "
            f"from the references, and are left out: {some_of(dict.fromkeys(unknown))}."
        )
    if without_photos:
        notes.append(
            f"{source}: {len(without_photos):,} stories tell photo sequences that the references "
            f"lack, and count only for their albums: {some_of(dict.fromkeys(without_photos))}."
        )
    return Located(stories, kind, notes)


def _readings(
    predictions: Sequence[Prediction], references: Sequence[Telling]
) -> dict[str, list[Telling | None]]:
    """For each kind of key, the reference that each prediction would belong with."""
    albums = {told.album: told for told in references}
    stories = {told.key: told for told in references if told.key and told.sequence}
    sequences = {told.sequence: told for told in references if told.sequence}
    by_photos = {_joined(told.photos): told for told in sequences.values() if told.photos}
    if not sequences and predictions[0].photos is not None:
        by_photos = {_joined([key]): told for key, told in albums.items()}
    in_album = {(told.album, told.photos): told for told in sequences.values()}

    def sequence(told: Prediction) -> Telling | None:
        if told.photos is not None:
            return in_album.get((told.key, told.photos)) or by_photos.get(_joined(told.photos))
        return sequences.get(told.key) or by_photos.get(_joined([told.key]))

    return {
        "sequence": [sequence(told) if by_photos else None for told in predictions],
        "story": [stories.get(told.key) if told.photos is None else None for told in predictions],
        "album": [albums.get(told.key) for told in predictions],
    }


def _joined(photos: Sequence[str]) -> str:
    """A sequence may be keyed by its photos' ids, with any punctuation between them."""
    return _BETWEEN_PHOTOS.sub(" ", " ".join(photos)).strip()


def _likeliest(
    readings: dict[str, list[Telling | None]], predictions: Sequence[Prediction], source: str
) -> str:
    hits = {kind: len(places) - places.count(None) for kind, places in readings.items()}
    if hits["sequence"] and predictions[0].photos is not None:
        return "sequence"
    best = max(hits, key=hits.__getitem__)
    if best != "album" and hits["album"] == hits[best] > 0:
        albums = ([place and place.album for place in readings[k]] for k in (best, "album"))
        if next(albums) != next(albums):
            raise UserError(
                f"The keys of {source} fit albums as well as they fit a {best}'s id. "
                f"Say which they are with --keys album or --keys {best}."
            )
    return best


def _nothing_in_common(
    predictions: Sequence[Prediction], references: Sequence[Telling], source: str
) -> UserError:
    keys = dict.fromkeys(told.key for told in predictions)
    albums = dict.fromkeys(told.album for told in references)
    cure = "Check that both are of the same data set and split."
    if references[0].sequence is None:
        cure += " To match story ids or sequences to albums, use a VIST story file as references."
    return UserError(
        f"All {len(keys):,} ids of {source} ({some_of(keys, 3)}) are missing from the references, "
        f"which have {len(albums):,} ({some_of(albums, 3)}). {cure}"
    )
