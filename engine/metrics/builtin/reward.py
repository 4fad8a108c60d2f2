"""A run's reward model as a story metric."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from storyjury.db.datasets import Dataset, load_sequences
from storyjury.db.errors import UserError
from storyjury.db.systems import Story
from storyjury.db.workspace import Workspace
from storyjury.engine.device import choose_device
from storyjury.engine.recipes.table import get_recipe
from storyjury.engine.runs.folder import open_run
from storyjury.engine.runs.matching import features_for, has_features, prepare_sequences
from storyjury.engine.runs.teller import load_teller
from storyjury.engine.text.tokens import vist_tokens

_STORIES_PER_BATCH = 256


def learned_rewards(
    workspace: Workspace, run: str, dataset: Dataset, stories: Sequence[Story]
) -> NDArray[np.float64]:
    """Each story's mean reward per sentence; NaN without one sentence and features per photo."""
    folder = open_run(workspace, run)
    record = folder.record()
    if get_recipe(record.recipe).reward is None:
        raise UserError(
            f"The run {run!r} has no reward model, as its recipe is {record.recipe}. "
            "Name a run of arel, arel-grounded, gan1 or gan2."
        )
    features = features_for(workspace, dataset, record)
    teller = load_teller(folder, choose_device())
    with workspace.read() as connection:
        known = load_sequences(connection, dataset.id)
    sequences = {sequence.id: sequence for sequence in known if has_features(sequence, features)}
    usable = [
        (index, sequences[story.sequence_id], story.sentences)
        for index, story in enumerate(stories)
        if story.sentences and story.sequence_id in sequences
    ]
    tokens = iter(vist_tokens([text for *_, sentences in usable for text in sentences]))
    values = np.full(len(stories), np.nan)
    for start in range(0, len(usable), _STORIES_PER_BATCH):
        indices, told, _ = zip(*usable[start : start + _STORIES_PER_BATCH], strict=True)
        photos, prepared, _ = prepare_sequences(teller, features, told)
        rows = [row for sequence in photos for row in sequence]
        rewards = teller.rewards([next(tokens) for _ in rows], prepared[rows]).double()
        values[list(indices)] = [story.mean() for story in rewards.split(list(map(len, photos)))]
    return values
