"""A system's stories as the files that other people's scorers read."""

from typing import Any

from storyjury.db.datasets import get_dataset
from storyjury.db.errors import UserError
from storyjury.db.systems import HUMAN, System
from storyjury.db.workspace import Workspace
from storyjury.engine.systems.keys import NO_PHOTOS, Telling
from storyjury.engine.systems.tellings import StoredSplit, stories_in_split
from storyjury.engine.text.tokens import vist_tokens


def challenge_entry(
    workspace: Workspace, system: System, split: str = "test", team: str | None = None
) -> dict[str, Any]:
    """The VIST challenge's JSON: each sequence's first story, in VIST's tokens."""
    stories, description = _load(workspace, system, split)
    if unplaced := sum(told.sequence is None for told in stories):
        raise UserError(
            f"{unplaced:,} stories of {system.name!r} {NO_PHOTOS}, and the challenge file needs "
            "that. Import a file keyed by sequence, or export with --by-album."
        )
    first: dict[str | None, dict[str, Any]] = {}
    for told, tokens in zip(stories, vist_tokens([told.text for told in stories]), strict=True):
        place = {"album_id": told.album, "photo_sequence": list(told.photos or ())}
        first.setdefault(told.sequence, place | {"story_text_normalized": " ".join(tokens)})
    return {
        "team_name": team or system.name,
        "evaluation_info": {"additional_description": description},
        "output_stories": list(first.values()),
    }


def stories_by_album(
    workspace: Workspace, system: System, split: str = "test"
) -> dict[str, list[str]]:
    """`{album: [story]}` with each album's prediction, or for people all of their stories."""
    albums: dict[str, list[str]] = {}
    for told in _load(workspace, system, split)[0]:
        if system.name == HUMAN or told.album not in albums:
            albums.setdefault(told.album, []).append(told.text)
    return albums


def _load(workspace: Workspace, system: System, split: str) -> tuple[list[Telling], str]:
    with workspace.read() as connection:
        dataset = get_dataset(connection, system.dataset)
        known = StoredSplit(connection, dataset, split)
        stories = known.tellings(stories_in_split(connection, system, split))
    origin = ", whose references are template stories" if dataset.template else ""
    return stories, f"{system.name} on the {split} split of {dataset.name}{origin}"
