"""The corpus scores that a workspace holds, ready to be shown. Nothing here needs torch."""

from pandas import DataFrame

from storyjury.db.datasets import Dataset
from storyjury.db.scores import load_system_scores
from storyjury.db.workspace import Workspace


def leaderboard(workspace: Workspace, dataset: Dataset, split: str = "test") -> DataFrame:
    """One row per system, signature and metric. Only rows of one signature can be compared.

    Beside the columns of `load_system_scores`: `coverage` is the share of the split behind the
    score, and `flagged` marks one that rests on other items than most in its column do.
    """
    with workspace.read() as connection:
        scores = load_system_scores(connection, dataset.id)
    scores = scores[scores["split"] == split].reset_index(drop=True)
    column = ["signature", "metric"]
    peers = scores.groupby([*column, "subset"])["system"].transform("size")
    commonest_first = scores.assign(peers=peers).sort_values(["peers", "count"], ascending=False)
    usual = commonest_first.groupby(column)["subset"].transform("first").sort_index()
    return scores.assign(
        coverage=scores["count"] / scores["total"], flagged=scores["subset"] != usual
    )
