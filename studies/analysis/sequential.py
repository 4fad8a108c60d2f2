"""A study that stops when it knows: the looks of a sequential design, and what they decide."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from math import isnan, nan
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from storyjury.db.errors import UserError, unknown_name
from storyjury.studies.analysis.boundaries import MOST_LOOKS, nominal_level, sequential_p
from storyjury.studies.analysis.clusters import (
    LEVEL,
    Clusters,
    Codes,
    Estimate,
    Floats,
    codes,
    holm,
    panel_share,
)
from storyjury.studies.analysis.frames import PAIR, counted, duels, floats, is_closeness

Pair = tuple[str, str]  # In sorted order.
Test = tuple[str, Pair]  # An aspect and a pair.
_REPEATED_ITEMS = 0.2


def planned_votes(items: int) -> int:
    """A sequential study's votes on a pair: one an item, and a second on some for agreement."""
    return items + round(items * _REPEATED_ITEMS)


def check_looks(looks: int) -> None:
    if not 2 <= looks <= MOST_LOOKS:
        raise UserError(f"A sequential design takes 2 to {MOST_LOOKS} looks: try 5.")


@dataclass(frozen=True)
class Schedule:
    """A sequential design, fixed before the first vote."""

    looks: int
    planned: int  # The most votes that a pair gets on each aspect.
    deciding: tuple[str, ...] = ()  # The aspects that a pair must win to stop. None named: all.
    tests: int | None = None  # Pairs times aspects. None: as many as the votes hold.

    def __post_init__(self) -> None:
        check_looks(self.looks)
        if self.planned < 2 * self.looks:
            raise UserError(f"{self.looks} looks need {2 * self.looks} planned votes or more.")

    def votes_at(self, look: int) -> int:
        """The votes that a pair needs for this look, counting from 1."""
        return round(self.planned * look / self.looks)

    def fitted_to(self, rows: pd.DataFrame) -> "Schedule":
        """With the number of tests taken from these duels, unless it was given."""
        if self.tests is not None:
            return self
        for name in set(self.deciding) - (known := set(rows["aspect"])):
            raise unknown_name("aspect", name, known)
        return replace(self, tests=rows.groupby(["aspect", *PAIR]).ngroups)


class Votes(NamedTuple):
    """One test's counted votes, in order of arrival."""

    row: Codes
    score: Floats  # 1, 0.5 or 0 for the first system of the pair.
    item: Codes
    annotator: Codes

    def first(self, count: int, level: float = LEVEL) -> Estimate:
        clusters = Clusters(self.item[:count], self.annotator[:count], level)
        return panel_share(self.score[:count], clusters)


class Seen(NamedTuple):
    """What a look saw on one aspect."""

    preference: float  # For the first system of the pair.
    nominal_p: float | None  # As if there were no other look. None if no test could be made.
    p: float  # Allowing for the looks, but not for other pairs and aspects.


@dataclass(frozen=True)
class Look:
    """One look at one pair. It holds plain values only, so it can be stored as JSON."""

    pair: Pair
    number: int  # From 1.
    votes: int  # On each aspect.
    seen: Mapping[str, Seen]  # By aspect.


class Decision(NamedTuple):
    """Where the looks so far leave one pair on one aspect."""

    look: int  # The latest.
    p_unadjusted: float  # Allows for the looks.
    p: float  # Also Holm-corrected over all of the design's tests.
    winner: str | None


def take_looks(votes: pd.DataFrame, schedule: Schedule, taken: Sequence[Look] = ()) -> list[Look]:
    """The looks that these votes make due, beyond those `taken`, in the order they fell due.

    `votes` is a table as `analyse` takes it, in order of arrival. A pair's look k is due once it
    has `schedule.votes_at(k)` counted votes, and sees just those first ones, however late this is
    called. A pair that is `settled` gets no more looks. Nothing here is random or stored.

    A running study passes its stored looks as `taken`, stores what comes back, and stops handing
    out `settled([*taken, *new], schedule)`. Its schedule must state `tests`, as some pairs may
    have no votes yet. With nothing `taken` this is the replay that `analyse` makes, so the two
    agree until a vote is excluded or erased: compare their `decisions` to see if that mattered.
    """
    if votes.empty:
        return []
    rows = counted(duels(votes))
    return looks_at(_tests(rows), schedule.fitted_to(rows), taken)


def _tests(rows: pd.DataFrame) -> dict[Test, Votes]:
    score, item, annotator = floats(rows["score"]), codes(rows["item"]), codes(rows["annotator"])
    places = rows[["aspect", *PAIR]].assign(place=np.arange(len(rows)))
    return {
        (str(aspect), (str(a), str(b))): Votes(at, score[at], item[at], annotator[at])
        for (aspect, a, b), own in places.groupby(["aspect", *PAIR])
        for at in [own["place"].to_numpy()]
    }


def looks_at(
    tests: Mapping[Test, Votes], schedule: Schedule, taken: Sequence[Look] = ()
) -> list[Look]:
    """`take_looks` on arrays, for a schedule that states its tests."""
    done, looks = {(look.pair, look.number) for look in taken}, list(taken)
    for _, pair, number, aspects in sorted(_due(tests, schedule)):
        if (pair, number) in done or pair in settled(looks, schedule):
            continue
        size, seen = schedule.votes_at(number), {}
        for aspect in aspects:
            found = tests[aspect, pair].first(size)
            p = sequential_p(schedule.looks, number, found.p)
            seen[aspect] = Seen(found.value, None if isnan(found.p) else found.p, p)
        looks.append(Look(pair, number, size, seen))
    return looks[len(taken) :]


def _due(
    tests: Mapping[Test, Votes], schedule: Schedule
) -> Iterator[tuple[int, Pair, int, list[str]]]:
    """Each look that has its votes: the row that completed them, and the aspects it can see."""
    for pair in {pair for _, pair in tests}:
        arrivals = {aspect: votes.row for (aspect, own), votes in tests.items() if own == pair}
        row = 0
        for number in range(1, schedule.looks + 1):
            size = schedule.votes_at(number)
            if ready := sorted(aspect for aspect, rows in arrivals.items() if len(rows) >= size):
                row = max(row, *(int(arrivals[aspect][size - 1]) for aspect in ready))
                yield row, pair, number, ready


def decisions(looks: Sequence[Look], schedule: Schedule) -> dict[Test, Decision]:
    """By aspect and pair. A win is never taken back, since later looks can only lower a p.

    Holm's correction of sequential p-values keeps the chance of any false win at 5% (Maurer and
    Bretz, 2013). A win frees some of that for the others, so one pair's look can settle another.
    """
    assert schedule.tests is not None
    best: dict[Test, Seen] = {}
    latest = {}
    for look in looks:
        for aspect, seen in look.seen.items():
            key = aspect, look.pair
            best[key] = min(best.get(key, seen), seen, key=lambda one: one.p)
            latest[key] = look.number
    unseen = [1.0] * (schedule.tests - len(best))
    corrected = holm(np.array([*(seen.p for seen in best.values()), *unseen])).tolist()
    return {
        key: Decision(latest[key], seen.p, p, key[1][seen.preference < 0.5] if p < LEVEL else None)
        for (key, seen), p in zip(best.items(), corrected, strict=False)
    }


def settled(looks: Sequence[Look], schedule: Schedule) -> set[Pair]:
    """The pairs that have a winner on every deciding aspect, and so need no more votes."""
    won: dict[Pair, bool] = {}
    for (aspect, pair), decision in decisions(looks, schedule).items():
        if aspect in schedule.deciding or not schedule.deciding:
            won[pair] = won.get(pair, True) and decision.winner is not None
    return {pair for pair, all_won in won.items() if all_won}


class Replay:
    """What a sequential design makes of counted duels, taken in row order."""

    def __init__(self, rows: pd.DataFrame, schedule: Schedule) -> None:
        if is_closeness(rows) and rows["vote"].duplicated().any():
            raise UserError("Looks are for choices between two stories, not among several.")
        self._schedule = schedule = schedule.fitted_to(rows)
        self._tests = _tests(rows)
        looks = looks_at(self._tests, schedule)
        self._decided, self._settled = decisions(looks, schedule), settled(looks, schedule)
        self.rows = self._as_last_seen(rows)
        self._unused = len(rows) - len(self.rows)

    def _as_last_seen(self, rows: pd.DataFrame) -> pd.DataFrame:
        """The duels that each pair's latest look saw, with that look's level for their intervals.

        These are repeated confidence intervals (Jennison and Turnbull, 1989), which hold whenever
        a study stops. A pair that has had no look keeps its votes, and gets no interval.
        """
        seen, level = np.ones(len(rows), dtype=bool), np.full(len(rows), nan)
        for test, decision in self._decided.items():
            places = self._tests[test].row
            seen[places[self._schedule.votes_at(decision.look) :]] = False
            level[places] = nominal_level(self._schedule.looks, decision.look)
        return rows.assign(look_level=level)[seen]

    def outcome(self, aspect: str, a: str, b: str) -> dict[str, Any]:
        """The design's columns in the table of pairs."""
        pair = min(a, b), max(a, b)
        decision = self._decided.get((aspect, pair), Decision(0, nan, nan, None))
        return decision._asdict() | {
            "votes_used": self._schedule.votes_at(decision.look),
            "finished": pair in self._settled or decision.look == self._schedule.looks,
        }

    @property
    def notes(self) -> list[str]:
        looks = self._schedule.looks
        outcomes = [self.outcome(aspect, *pair) for aspect, pair in self._tests]
        notes = {
            "A pair stopped early. That tends to overstate its preference, since a run of luck "
            "brings the stop forward; its interval allows for this.": any(
                one["finished"] and one["look"] < looks for one in outcomes
            ),
            "A pair has no interval or test before its first look, at "
            f"{self._schedule.votes_at(1):,} votes.": any(not one["look"] for one in outcomes),
            f"Votes after a pair's latest look, not counted: {self._unused:,}.": self._unused,
        }
        return [note for note, holds in notes.items() if holds]
