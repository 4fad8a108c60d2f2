"""The one door to the analysis of votes, ratings and rankings."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import pandas as pd

from storyjury.db.errors import UserError
from storyjury.studies.analysis.frames import answers_of
from storyjury.studies.analysis.narrowing import WHOLE, Narrowing
from storyjury.studies.analysis.progress import Progress
from storyjury.studies.analysis.rankings import analyse_rankings
from storyjury.studies.analysis.ratings import analyse_ratings
from storyjury.studies.analysis.results import Results
from storyjury.studies.analysis.votes import analyse_votes
from storyjury.studies.schedule import Schedule

_ANALYSES: dict[str, Callable[[pd.DataFrame], Results]] = {
    "votes": analyse_votes,
    "ratings": analyse_ratings,
    "rankings": analyse_rankings,
}


def analyse(
    judgements: pd.DataFrame,
    *,
    looks: int | None = None,
    planned: int | None = None,
    deciding: Sequence[str] = (),
) -> Results:
    """The results of a table of votes, or of ratings or rankings if it has a `rating` or `rank`.

    `looks` replays votes in row order through a sequential design, in which each pair has at most
    `planned` votes on each aspect, and stops once it has a winner on the `deciding` ones (or all).
    """
    answers = answers_of(judgements)
    if looks is None and planned is None and not deciding:
        return _ANALYSES[answers](judgements)
    if looks is None or planned is None:
        raise UserError(
            "A sequential design needs both its looks and its planned votes for each pair, "
            "such as 5 and 450."
        )
    if answers != "votes":
        raise UserError(f"Looks are for choices between two stories, not for {answers}.")
    aspects = (deciding,) if isinstance(deciding, str) else tuple(deciding)
    return analyse_votes(judgements, Schedule(looks, planned, aspects))


def analyse_so_far(
    judgements: pd.DataFrame, progress: Progress, narrowing: Narrowing = WHOLE
) -> Results:
    """A study's results under its own design."""
    if progress.schedule:
        results = analyse_votes(
            judgements, progress.schedule, progress.looks, progress.ended, narrowing
        )
    else:
        results = analyse(narrowing.judgements(judgements))
    return replace(results, notes=[*progress.notes, *results.notes], interim=bool(progress.interim))
