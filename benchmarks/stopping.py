"""False wins, coverage, power and cost of the sequential design, beside the fixed one.

Run `python -m benchmarks.stopping`. All votes here are simulated.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from benchmarks.simulated_votes import Batches
from storyjury.studies.analysis.clusters import LEVEL, Clusters, codes, panel_share
from storyjury.studies.analysis.frames import PAIR, duels, floats
from storyjury.studies.analysis.pilot import from_pilot
from storyjury.studies.analysis.planning import Assumptions, Plan, plan
from storyjury.studies.analysis.sequential import Replay, Schedule, planned_votes

RUNS = 2000
FIXED = Batches(items=150, votes=750, annotators=125, item_effect=0.55, annotator_effect=0.25)
SPREAD = replace(FIXED, items=375, votes=planned_votes(375), annotators=75)
SCHEDULE = Schedule(looks=5, planned=SPREAD.votes)


@dataclass(frozen=True)
class Stopping:
    false_wins: float  # The share of studies with any.
    power: float  # Over the tests with a true difference.
    votes: float  # For each pair, on average.
    coverage: float
    preference: float  # As reported for the first pair, on average.


def stopping(panel: Batches, quality: Sequence[float], runs: int, aspects: int = 1) -> Stopping:
    """Every two systems are compared, and the first is the best."""
    pairs, names = list(combinations(range(len(quality)), 2)), list("abc"[:aspects])
    false, found, votes, held, reported = [], [], [], [], []
    for seed in range(runs):
        table = panel.simulate(seed, quality, pairs, names)[0]
        arrivals = table.iloc[np.argsort(table.index % panel.votes, kind="stable")]
        replay, wrong = Replay(duels(arrivals), SCHEDULE), False
        for (aspect, a, b), own in replay.rows.groupby(["aspect", *PAIR]):
            gap = quality[int(a[-1])] - quality[int(b[-1])]
            outcome = replay.outcome(aspect, a, b)
            estimate = panel_share(floats(own["score"]), Clusters.of(own))
            wrong |= outcome["winner"] not in (None, a if gap else None)
            found += [outcome["winner"] == a] if gap else []
            votes.append(outcome["votes_used"])
            held.append(estimate.low <= panel.preference(gap) <= estimate.high)
            reported += [estimate.value] if (a, b) == ("system0", "system1") else []
        false.append(wrong)
    return Stopping(
        *(float(np.mean(one or [np.nan])) for one in (false, found, votes, held, reported))
    )


def fixed_wins(gap: float, runs: int, every: int = FIXED.votes) -> float:
    """How often ordinary tests name a winner, for someone who stops at the first."""
    won = []
    for seed in range(runs):
        rows = duels(FIXED.simulate(seed, (gap, 0))[0])
        score, item, person = floats(rows["score"]), codes(rows["item"]), codes(rows["annotator"])
        sizes = range(every, len(rows) + 1, every)
        won.append(
            any(panel_share(score[:n], Clusters(item[:n], person[:n])).p < LEVEL for n in sizes)
        )
    return float(np.mean(won))


def planned(preference: float) -> Plan:
    """The sequential design's outlook, from a large pilot."""
    large = replace(FIXED, items=12_000, votes=60_000, annotators=10_000)
    pilot = large.simulate(0, (FIXED.gap(preference), 0))[0]
    return plan(from_pilot(pilot, Assumptions(preference)), items=SPREAD.items, looks=5)


if __name__ == "__main__":
    print(f"Stopping at the first win, looking every 30 votes: {fixed_wins(0, RUNS, 30):.1%} false")
    print("\n| Preference | Fixed: wins | Sequential | Mean votes | Coverage | Reported | Plan |")
    print("|---|---|---|---|---|---|---|")
    for preference in (0.5, 0.55, 0.58, 0.6, 0.65):
        gap = round(FIXED.gap(preference), 9)
        one, outlook = stopping(SPREAD, (gap, 0), RUNS), planned(preference) if gap else None
        print(
            f"| {preference:.2f} | {fixed_wins(gap, RUNS):.1%} "
            f"| {one.power if gap else one.false_wins:.1%} | {one.votes:.0f} | {one.coverage:.1%} "
            f"| {one.preference:.3f} "
            f"| {f'{outlook.power:.1%}, {outlook.expected_judgements:.0f}' if outlook else ''} |",
            flush=True,
        )
    print("\n| Study | Any false win | Coverage |\n|---|---|---|")
    strong = replace(SPREAD, item_effect=1, annotator_effect=0.8)
    for name, panel, quality, aspects in (
        ("Two equal systems, 15 annotators who return", replace(SPREAD, annotators=15), (0, 0), 1),
        ("Two equal systems, strong item and annotator effects", strong, (0, 0), 1),
        ("Three equal systems, three aspects", SPREAD, (0, 0, 0), 3),
        ("One far better system and two equal ones", SPREAD, (0.6, 0, 0), 1),
    ):
        one = stopping(panel, quality, RUNS, aspects)
        print(f"| {name} | {one.false_wins:.1%} | {one.coverage:.1%} |", flush=True)
