"""Photos with stories' sentences beneath them, as HTML in which all text is escaped."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path

import streamlit as st

from storyjury.db.datasets import Photo

STYLE = Path(__file__).with_name("story.css").read_text(encoding="utf-8")
_PHOTOS_PER_LINE = 5


@dataclass(frozen=True, slots=True)
class StoryRow:
    label: str
    text: str
    sentences: Sequence[str] | None = None  # Shown under the photos, if there is one for each.
    note: str = ""  # Beside the label: scores, votes.
    sentence_notes: Sequence[str] = ()  # Under each sentence: a topic, a reward.


def thumbnail_url(thumbnail: str) -> str:
    return f"/thumbnails/{thumbnail}"


def show_stories(photos: Sequence[Photo], rows: Sequence[StoryRow] = ()) -> None:
    st.html(f"<style>{STYLE}</style>{stories_html(photos, rows)}")


def stories_html(photos: Sequence[Photo], rows: Sequence[StoryRow] = ()) -> str:
    """A grid that needs `STYLE` on the page. A long sequence continues on further lines."""
    cells = []
    for start in range(0, max(len(photos), 1), _PHOTOS_PER_LINE):
        line = range(start, min(start + _PHOTOS_PER_LINE, len(photos)))
        last = line.stop == len(photos)
        cells += [photo_html(photos[index], index + 1) for index in line]
        for row in rows:
            if row.sentences and len(row.sentences) == len(photos):
                cells.append(_heading(row, with_note=start == 0))
                cells += [_sentence(row, row.sentences[index], index) for index in line]
            elif last:
                cells.append(_heading(row, with_note=True))
                cells.append(f'<p class="sj-whole" dir="auto">{escape(row.text)}</p>')
        if not last:
            cells.append('<div class="sj-gap"></div>')
    return f'<div class="sj-stories">{"".join(cells)}</div>'


def photo_html(photo: Photo, number: int = 1) -> str:
    """The thumbnail, linked to itself at full size, or the caption where there is none."""
    if photo.thumbnail is None:
        caption = escape(photo.caption or "")
        return f'<div class="sj-missing"><small>No photo</small><p dir="auto">{caption}</p></div>'
    url, alt = escape(thumbnail_url(photo.thumbnail)), escape(photo.caption or f"Photo {number}")
    return (
        f'<a class="sj-photo" href="{url}" target="_blank">'
        f'<img src="{url}" alt="{alt}" loading="lazy"></a>'
    )


def _heading(row: StoryRow, with_note: bool) -> str:
    note = f"<small>{escape(row.note)}</small>" if with_note and row.note else ""
    return f'<div class="sj-label"><b dir="auto">{escape(row.label)}</b>{note}</div>'


def _sentence(row: StoryRow, sentence: str, index: int) -> str:
    note = row.sentence_notes[index] if index < len(row.sentence_notes) else ""
    beneath = f"<small>{escape(note)}</small>" if note else ""
    return f'<p dir="auto">{escape(sentence)}{beneath}</p>'
