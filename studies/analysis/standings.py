"""What people made of each system of a data set, for the leaderboard."""

import pandas as pd

from storyjury.db.studies import list_studies
from storyjury.db.workspace import Workspace
from storyjury.studies.analysis.clusters import Clusters, panel_share
from storyjury.studies.analysis.frames import by_system, counted, duels, floats
from storyjury.studies.analysis.stored import load_judged

_COLUMNS = [
    "system",
    "study",
    "turing",
    "simulated",
    "aspect",
    "votes",
    "preference",
    "low",
    "high",
]


def human_standings(workspace: Workspace, dataset_id: int) -> pd.DataFrame:
    """Per system, study and aspect: (wins + ties / 2) / votes against that study's rivals."""
    with workspace.read() as connection:
        studies = [study for study in list_studies(connection) if study.dataset_id == dataset_id]
        judged = [load_judged(connection, study) for study in studies]
    rows = []
    for study, evidence in zip(studies, judged, strict=True):
        votes = evidence.judgements
        if votes.empty or "rating" in votes:
            continue
        for (aspect, system), own in by_system(counted(duels(votes))).groupby(["aspect", "system"]):
            found = panel_share(floats(own["score"]), Clusters.of(own))
            about = (system, study.name, evidence.turing, study.simulated, aspect)
            rows.append((*about, own["vote"].nunique(), found.value, found.low, found.high))
    return pd.DataFrame(rows, columns=_COLUMNS)
