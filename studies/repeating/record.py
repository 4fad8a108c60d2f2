"""The files from which a study can be repeated. They hold no photo, and no id of a person."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError
from sqlalchemy import Connection

from storyjury.db.characters import is_storable
from storyjury.db.datasets import PhotoSequence, load_sequences
from storyjury.db.errors import UserError
from storyjury.db.files.atomic import json_bytes
from storyjury.db.files.text import read_json
from storyjury.db.items import Item, Purpose, load_items
from storyjury.db.limits import MAX_STORY_CHARACTERS
from storyjury.db.studies import Study
from storyjury.db.systems import HUMAN, Story, load_stories
from storyjury.studies.design import Design, Panel, design_of
from storyjury.studies.design_file import design_toml
from storyjury.studies.formatting import display, sentences_for

FORMAT = 1
DESIGN_FILE, RECORD_FILE = "design.toml", "study.json"


def _storable(text: str) -> str:
    if not is_storable(text):
        raise ValueError("holds a NUL or half a character")
    return text


_Text = Annotated[str, Field(max_length=MAX_STORY_CHARACTERS), AfterValidator(_storable)]


class _Record(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class Told(_Record):
    system: _Text | None  # None for a check's nonsense, or the researcher's own text.
    text: _Text
    sentences: list[_Text] | None
    shown: list[_Text]  # What annotators read: a text for each photo, or one in all.


class RecordedItem(_Record):
    sequence: _Text
    photos: str  # A digest of their ids.
    is_check: bool
    purpose: Purpose | None
    quota: int = Field(ge=0, le=1001)
    aligned: bool
    reference: Told | None
    stories: list[Told] = Field(min_length=1)


class Finding(_Record):
    aspect: _Text
    system_a: _Text
    system_b: _Text
    value: float | None
    low: float | None
    high: float | None
    winner: _Text | None
    final: bool


class StudyRecord(_Record):
    format: int = FORMAT
    design: dict[str, Any]
    caveats: list[_Text] = []
    findings: list[Finding] = []
    items: list[RecordedItem] = Field(min_length=1)


def photo_digest(sequence: PhotoSequence) -> str:
    keys = json.dumps([photo.key for photo in sequence.photos])
    return hashlib.sha256(keys.encode()).hexdigest()[:16]


def shown_text(story: Story, sequence: PhotoSequence, aligned: bool, design: Design) -> list[str]:
    return display(sentences_for(story, len(sequence.photos)) or [story.text], aligned, design)


def record_study(connection: Connection, study: Study) -> StudyRecord:
    """Without its findings. The panel's settings stay behind, as they hold completion codes."""
    assert study.dataset_id is not None
    design = design_of(study).model_copy(update={"panel": Panel()})
    items = load_items(connection, study.id)
    ids = {item.sequence_id for item in items}
    sequences = {own.id: own for own in load_sequences(connection, study.dataset_id, ids=ids)}
    ids = {id_ for item in items for id_ in _story_ids(item) if id_}
    stories = {story.id: story for story in load_stories(connection, ids=ids)}

    def recorded(item: Item) -> RecordedItem:
        sequence = sequences[item.sequence_id]

        def told(story_id: int | None, system: str | None, own: Sequence[str] | None) -> Told:
            fields: dict[str, Any]
            if story_id is None:
                lines = list(own or ())
                shown = display(lines, item.aligned, design)
                fields = {"system": None, "text": " ".join(lines), "sentences": lines}
            else:
                story = stories[story_id]
                shown = shown_text(story, sequence, item.aligned, design)
                fields = {"system": system, "text": story.text, "sentences": story.sentences}
            # Unchecked, since a text that could not be read back must not cost the whole report.
            return Told.model_construct(None, **fields, shown=shown)

        return RecordedItem(
            sequence=item.sequence,
            photos=photo_digest(sequence),
            is_check=item.is_check,
            purpose=item.purpose,
            quota=item.quota,
            aligned=item.aligned,
            reference=told(item.reference_id, HUMAN, None) if item.reference_id else None,
            stories=[told(c.story_id, c.system, c.damaged) for c in item.candidates],
        )

    return StudyRecord(design=design.model_dump(mode="json"), items=list(map(recorded, items)))


def _story_ids(item: Item) -> list[int | None]:
    return [item.reference_id, *(candidate.story_id for candidate in item.candidates)]


def record_files(record: StudyRecord, design: Design) -> dict[str, bytes]:
    settings = design_toml(design.model_copy(update={"panel": Panel()}))
    return {DESIGN_FILE: settings.encode(), RECORD_FILE: json_bytes(record.model_dump(mode="json"))}


def read_record(folder: Path) -> StudyRecord:
    path = folder / RECORD_FILE
    if not folder.is_dir():
        state = (
            "is a file. If it is a ZIP, unpack it, and" if folder.exists() else "does not exist:"
        )
        raise UserError(f"{folder} {state} name the folder that holds report.html.")
    if not path.exists():
        raise UserError(
            f"{folder} has no {RECORD_FILE}. Name the folder that holds report.html. If that is "
            "it, its votes came from another tool, or an earlier Storyjury wrote it: its author "
            "can write the report again."
        )
    content = read_json(path)
    version = content.get("format") if isinstance(content, dict) else None
    if isinstance(version, int) and version > FORMAT:
        raise UserError(f"{path} is from a newer Storyjury. Upgrade to read it.")
    try:
        return StudyRecord.model_validate(content)
    except ValidationError as error:
        problem = error.errors()[0]
        place = ".".join(map(str, problem["loc"])) or "its top"
        raise UserError(f"{path} is damaged at {place}: {problem['msg']}.") from None
