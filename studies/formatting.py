"""Lays a story out for an annotator."""

from collections.abc import Sequence

from storyjury.db.prose import format_story, format_text
from storyjury.db.systems import Story
from storyjury.studies.design import Design


def sentences_for(story: Story, photos: int) -> list[str] | None:
    """One text per photo, or None if the story does not divide that way."""
    return story.sentences if story.sentences and len(story.sentences) == photos else None


def display(texts: Sequence[str], aligned: bool, design: Design) -> list[str]:
    """What an annotator reads: a text per photo if `aligned`, otherwise the story as one text."""
    shown = list(texts)
    if design.uniform_text:
        shown = list(map(format_text, texts) if design.formatter == 1 else format_story(*texts))
    return shown if aligned else [" ".join(filter(None, shown))]
