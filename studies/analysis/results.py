"""Who won, and how surely: the results of a study's votes or ratings."""

from dataclasses import asdict, dataclass, field
from math import isnan
from typing import Any

import pandas as pd

from storyjury.db.systems import HUMAN
from storyjury.studies.analysis import agreement
from storyjury.studies.analysis.clusters import Clusters, Estimate, holm, mean, panel_share
from storyjury.studies.analysis.frames import (
    PAIR,
    RATING_COLUMNS,
    by_aspect,
    by_system,
    checked,
    counted,
    duels,
    floats,
    is_closeness,
    keyed,
    records,
    unnamed,
)
from storyjury.studies.analysis.notes import ONE_ANNOTATOR, Notes
from storyjury.studies.analysis.strengths import strengths

_PAIR_COLUMNS = [
    *("aspect", *PAIR, "votes", "wins_a", "wins_b", "ties", "items", "annotators"),
    *("preference", "low", "high", "p_unadjusted"),
]


@dataclass(frozen=True)
class Results:
    """Tables with an `aspect` column. A NaN could not be estimated, and `notes` says why."""

    aspects: pd.DataFrame = field(default_factory=pd.DataFrame)
    systems: pd.DataFrame = field(default_factory=pd.DataFrame)
    pairs: pd.DataFrame = field(default_factory=pd.DataFrame)
    pairs_with_excluded: pd.DataFrame = field(default_factory=pd.DataFrame)
    shares: pd.DataFrame = field(default_factory=pd.DataFrame)
    annotators: pd.DataFrame = field(default_factory=pd.DataFrame)
    notes: list[str] = field(default_factory=list)

    def to_dict(self) -> dict[str, Any]:
        aspects = keyed(self.aspects, "aspect")
        for name, table in (("systems", self.systems), ("shares", self.shares)):
            for aspect, systems in keyed(table, "aspect", "system").items():
                aspects[aspect][name] = systems
        for name in ("pairs", "pairs_with_excluded"):
            for row in records(getattr(self, name)):
                aspects.setdefault(row.pop("aspect"), {}).setdefault(name, []).append(row)
        return {"aspects": aspects, "annotators": records(self.annotators), "notes": self.notes}


def analyse(judgements: pd.DataFrame) -> Results:
    """The results of a table of votes, or of ratings if it has a `rating` column."""
    if "rating" in judgements:
        return _analyse_ratings(checked(judgements, RATING_COLUMNS, "ratings"))
    if judgements.empty:
        return Results(notes=["There are no votes yet."])
    everything = duels(judgements)
    rows, with_excluded = counted(everything), everything[~everything["surplus"]]
    notes = Notes()
    aspects, systems = [], []
    for aspect, group in by_aspect(rows):
        aspects.append(_vote_summary(aspect, group, notes))
        systems += _standings(aspect, group, notes)
    pairs = _pairs(rows)
    for row in records(pairs):
        notes.add(row["aspect"], _pair_note(row))
    return Results(
        aspects=pd.DataFrame(aspects),
        systems=pd.DataFrame(systems),
        pairs=pairs,
        pairs_with_excluded=_pairs(with_excluded if len(with_excluded) > len(rows) else rows[:0]),
        shares=_shares(rows) if is_closeness(rows) else pd.DataFrame(),
        annotators=agreement.annotator_table(everything),
        notes=[*_left_out(everything.drop_duplicates("vote")), *notes.lines(len(aspects))],
    )


def _left_out(judgements: pd.DataFrame) -> list[str]:
    excluded = judgements["excluded"]
    counts = {
        "by excluded annotators": int(excluded.sum()),
        "beyond an item's quota": int((judgements["surplus"] & ~excluded).sum()),
    }
    return [f"Answers {why}, not counted: {count:,}." for why, count in counts.items() if count]


def _interval(estimate: Estimate, name: str, prefix: str = "") -> dict[str, float]:
    return {name: estimate.value, f"{prefix}low": estimate.low, f"{prefix}high": estimate.high}


def _sizes(rows: pd.DataFrame) -> dict[str, int]:
    """How many items and annotators are named."""
    return {f"{name}s": len(set(rows[name].unique()) - {""}) for name in ("item", "annotator")}


def _vote_summary(aspect: str, rows: pd.DataFrame, notes: Notes) -> dict[str, Any]:
    alpha, reason = agreement.krippendorff_alpha(rows)
    notes.add(aspect, reason)
    side = agreement.side_bias(rows)
    if isnan(side.value):
        notes.add(aspect, "Side bias cannot be estimated: no pair was shown both ways round.")
    repeats = int(rows.duplicated(["item", "annotator", *PAIR]).sum())
    if repeats and not unnamed(rows):
        notes.add(
            aspect,
            f"Votes by an annotator who had judged that pair on that item already: {repeats:,}. "
            "They are counted; remove them if they are duplicates.",
        )
    return {
        "aspect": aspect,
        "votes": rows["vote"].nunique(),
        **_sizes(rows),
        "alpha": alpha,
        **_interval(side, "first_side", "first_side_"),
        "first_side_p": side.p,
    }


def _standings(aspect: str, rows: pd.DataFrame, notes: Notes) -> list[dict[str, Any]]:
    strength, reason = strengths(rows)
    notes.add(aspect, reason)
    standings = []
    for system, own in by_system(rows).groupby("system"):
        score = floats(own["score"])
        standings.append(
            {
                "aspect": aspect,
                "system": system,
                "wins": int(sum(score == 1)),
                "losses": int(sum(score == 0)),
                "ties": int(sum(score == 0.5)),
                **_interval(panel_share(score, Clusters.of(own)), "preference", "preference_"),
                **_interval(strength[str(system)], "strength"),
            }
        )
    if len(standings) > 2 and not any(isnan(one.value) for one in strength.values()):
        possible = len(standings) * (len(standings) - 1) // 2
        if unmet := possible - rows.groupby(PAIR).ngroups:
            notes.add(
                aspect,
                f"{unmet} of {possible} pairs of systems were never compared. "
                "Their order in the ranking is inferred through common rivals.",
            )
    return sorted(standings, key=lambda row: 0 if isnan(row["strength"]) else -row["strength"])


def _pairs(rows: pd.DataFrame) -> pd.DataFrame:
    found = []
    for (aspect, a, b), group in rows.groupby(["aspect", *PAIR]):
        score, clusters = floats(group["score"]), Clusters.of(group)
        if a == HUMAN:  # The papers report a Turing test from the machine's side.
            a, b, score = b, a, 1 - score
        tally = [int((score == outcome).sum()) for outcome in (1, 0, 0.5)]
        sizes = _sizes(group).values()
        estimate = asdict(panel_share(score, clusters)).values()
        found.append([aspect, a, b, len(score), *tally, *sizes, *estimate])
    pairs = pd.DataFrame(found, columns=_PAIR_COLUMNS)
    return pairs.assign(p=holm(floats(pairs["p_unadjusted"])))


def _pair_note(pair: dict[str, Any]) -> str | None:
    if lacking := [name for name in ("item", "annotator") if not pair[f"{name}s"]]:
        return (
            f"The votes name no {' or '.join(lacking)}, so there are no intervals or tests: "
            "votes that share an item or an annotator are not independent."
        )
    if pair["annotators"] < 2:
        return (
            "No interval or test for a pair that one annotator judged: "
            "one person's votes cannot show how people differ."
        )
    if pair["items"] < 2:
        return "No interval or test for a pair that was judged on one item."
    if pair["votes"] in (pair["wins_a"], pair["wins_b"], pair["ties"]):
        return (
            "Where all votes on a pair are the same, their spread cannot be estimated, "
            "so its interval counts each item as a single vote."
        )
    if min(pair["items"], pair["annotators"]) < 10:
        return "Some pairs have under 10 items or annotators, so their intervals are wide."
    return None


def _shares(rows: pd.DataFrame) -> pd.DataFrame:
    """How often each system's story was chosen, of the times it was shown."""
    shown = rows.drop_duplicates("vote").explode("systems")
    shares = []
    for (aspect, system), own in shown.groupby(["aspect", "systems"]):
        chosen = floats(own["chosen"] == system)
        estimate = _interval(panel_share(chosen, Clusters.of(own)), "share")
        counts = {"votes": len(own), "chosen": int(chosen.sum())}
        shares.append({"aspect": aspect, "system": system, **counts, **estimate})
    return pd.DataFrame(shares)


def _analyse_ratings(ratings: pd.DataFrame) -> Results:
    if ratings.empty:
        return Results(notes=["There are no ratings."])
    notes = Notes()
    aspects = []
    systems: list[dict[str, Any]] = []
    for aspect, rows in by_aspect(counted(ratings)):
        alpha, reason = agreement.interval_alpha(rows)
        notes.add(aspect, reason)
        repeats = int(rows.duplicated(["item", "annotator", "system"]).sum())
        if repeats and not unnamed(rows):
            notes.add(
                aspect,
                f"Ratings by an annotator who had rated that story already: {repeats:,}. They are "
                "counted; remove them if they are duplicates, or give each its own aspect.",
            )
        everyone = Clusters.of(rows)
        sizes = {"ratings": len(rows), "items": everyone.items, "annotators": everyone.annotators}
        aspects.append({"aspect": aspect, **sizes, "alpha": alpha})
        for system, own in rows.groupby("system"):
            clusters = Clusters.of(own)
            estimate = mean(floats(own["rating"]), clusters)
            if "item" in unnamed(own):
                notes.add(aspect, "The ratings name no item, so there are no intervals.")
            elif isnan(estimate.low):
                notes.add(aspect, "No interval for a system with one item or identical ratings.")
            elif clusters.annotators == 1:
                notes.add(aspect, ONE_ANNOTATOR)
            row = {"aspect": aspect, "system": system, "ratings": len(own)}
            systems.append(row | _interval(estimate, "mean"))
    return Results(
        aspects=pd.DataFrame(aspects),
        systems=pd.DataFrame(sorted(systems, key=lambda row: (row["aspect"], -row["mean"]))),
        notes=[*_left_out(ratings), *notes.lines(len(aspects))],
    )
