"""A study that stops when it knows: the looks of a sequential design, and what they decide."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from math import isnan, nan
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from storyjury.db.errors import UserError, unknown_name
from storyjury.studies.analysis.boundaries import MOST_LOOKS, nominal_level, sequential_p
from storyjury.studies.analysis.clusters import LEVEL, Clusters, Codes, codes, holm, panel_share
from storyjury.studies.analysis.frames import PAIR, counted, duels, floats, is_closeness

Pair = tuple[str, str]  # In sorted order.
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
    return looks_at(rows, schedule.fitted_to(rows), taken)


def looks_at(rows: pd.DataFrame, schedule: Schedule, taken: Sequence[Look] = ()) -> list[Look]:
    """`take_looks`, for counted duels and a schedule that states its tests."""
    score, items, annotators = floats(rows["score"]), codes(rows["item"]), codes(rows["annotator"])

    def see(number: int, places: Codes) -> Seen:
        found = panel_share(score[places], Clusters(items[places], annotators[places]))
        p = sequential_p(schedule.looks, number, found.p)
        return Seen(found.value, None if isnan(found.p) else found.p, p)

    done = {(look.pair, look.number) for look in taken}
    looks = list(taken)
    for _, pair, number, places in sorted(_due(rows, schedule), key=lambda due: due[:3]):
        if (pair, number) not in done and pair not in settled(looks, schedule):
            seen = {aspect: see(number, own) for aspect, own in places.items()}
            looks.append(Look(pair, number, schedule.votes_at(number), seen))
    return looks[len(taken) :]


def _due(rows: pd.DataFrame, schedule: Schedule) -> list[tuple[int, Pair, int, dict[str, Codes]]]:
    """Each look that has its votes: the row that completed them, and each aspect's rows."""
    due: dict[tuple[Pair, int], dict[str, Codes]] = {}
    for key, places in rows.groupby([*PAIR, "aspect"]).indices.items():
        assert isinstance(key, tuple)
        for number in range(1, schedule.looks + 1):
            if len(places) >= (size := schedule.votes_at(number)):
                due.setdefault(((key[0], key[1]), number), {})[key[2]] = np.asarray(places[:size])
    found, latest = [], dict[Pair, int]()
    for (pair, number), own in sorted(due.items()):
        # Where aspects come from separate files, a look may not fall due before the last one.
        latest[pair] = max(latest.get(pair, 0), *(int(places[-1]) for places in own.values()))
        found.append((latest[pair], pair, number, own))
    return found


def decisions(looks: Sequence[Look], schedule: Schedule) -> dict[tuple[str, Pair], Decision]:
    """By aspect and pair. A win is never taken back, since later looks can only lower a p.

    Holm's correction of sequential p-values keeps the chance of any false win at 5% (Maurer and
    Bretz, 2013). A win frees some of that for the others, so one pair's look can settle another.
    """
    assert schedule.tests is not None
    best: dict[tuple[str, Pair], Seen] = {}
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
        looks = looks_at(rows, schedule)
        self._decided, self._settled = decisions(looks, schedule), settled(looks, schedule)
        self._tests = rows.groupby(["aspect", *PAIR])
        self._keys = [(aspect, (a, b)) for aspect, a, b in self._tests.size().index]
        self.rows = self._as_last_seen(rows)
        self._unused = len(rows) - len(self.rows)

    def _as_last_seen(self, rows: pd.DataFrame) -> pd.DataFrame:
        """The duels that each pair's latest look saw, with that look's level for their intervals.

        These are repeated confidence intervals (Jennison and Turnbull, 1989), which hold whenever
        a study stops. A pair that has had no look keeps its votes, and gets no interval.
        """
        size, level = np.full(len(self._keys), len(rows)), np.full(len(self._keys), nan)
        for test, key in enumerate(self._keys):
            if decision := self._decided.get(key):
                size[test] = self._schedule.votes_at(decision.look)
                level[test] = nominal_level(self._schedule.looks, decision.look)
        of_row = self._tests.ngroup().to_numpy()
        return rows.assign(look_level=level[of_row])[self._tests.cumcount() < size[of_row]]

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
        outcomes = [self.outcome(aspect, *pair) for aspect, pair in self._keys]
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
