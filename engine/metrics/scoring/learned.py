"""The metrics that a model computes from a story and its photos. Torch loads on first use."""

import hashlib
from collections.abc import Sequence

from storyjury.db.datasets import Dataset
from storyjury.db.metric_table import REWARD
from storyjury.db.systems import Story
from storyjury.db.workspace import Workspace
from storyjury.engine.metrics.matching.ngrams import Floats
from storyjury.engine.metrics.scoring.scorer import Progress


def model_scores(
    workspace: Workspace,
    dataset: Dataset,
    metric: str,
    stories: Sequence[Story],
    progress: Progress | None,
) -> Floats:
    """Each story's score, or NaN where the model cannot judge it."""
    if metric.startswith(REWARD):
        from storyjury.engine.metrics.builtin.reward import learned_rewards

        return 100 * learned_rewards(workspace, metric.removeprefix(REWARD), dataset, stories)
    from storyjury.engine.metrics.builtin.grounding import grounding

    return grounding(workspace, dataset, stories, progress)


def weights_digests(workspace: Workspace, metrics: Sequence[str]) -> dict[str, str]:
    """For the signatures of reward metrics: a run that trains on becomes another metric."""
    digests = {}
    for metric in metrics:
        if metric.startswith(REWARD):
            from storyjury.engine.runs.folder import open_run

            with open_run(workspace, metric.removeprefix(REWARD)).weights.open("rb") as file:
                digests[metric] = hashlib.file_digest(file, "sha256").hexdigest()[:8]
    return digests
