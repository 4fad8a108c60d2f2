"""The outcome of a study's tests, in a few sentences."""

from collections import defaultdict
from typing import Any

from storyjury.db.errors import some_of
from storyjury.db.systems import HUMAN
from storyjury.studies.analysis.clusters import LEVEL
from storyjury.studies.analysis.frames import records
from storyjury.studies.analysis.results import Results

_ASPECTS_NAMED = 10


def verdicts(results: Results, turing: bool = False) -> list[str]:
    """Each win that survives Holm's correction, then a count of the other comparisons."""
    tested = [pair for pair in records(results.pairs) if pair["p"] is not None]
    if not tested:
        return []
    if results.interim and results.schedule is None:
        return [
            "No winner is named before a study reaches its planned size: whoever stops at the "
            "first low p is often wrong. A design with looks can stop early."
        ]
    clear = [pair for pair in tested if pair["p"] < LEVEL]
    wins: dict[tuple[str, str], list[str]] = defaultdict(list)
    for pair in clear:
        a, b = pair["system_a"], pair["system_b"]
        wins[(a, b) if _a_leads(pair) else (b, a)].append(pair["aspect"])
    turing &= len(results.aspects) == 1
    lines = [_win(*pair, aspects, turing) for pair, aspects in sorted(wins.items())]
    tally = f"Comparisons with a clear winner (Holm p < {LEVEL}): {len(clear)} of {len(tested)}."
    caution = " The others are undecided, not shown to be equal." * (len(clear) < len(tested))
    return [*lines, tally + caution]


def _a_leads(pair: dict[str, Any]) -> bool:
    if "winner" in pair:
        return bool(pair["winner"] == pair["system_a"])
    return bool(pair["difference"] > 0 if "difference" in pair else pair["preference"] > 0.5)


def _win(winner: str, loser: str, aspects: list[str], turing: bool) -> str:
    if not turing:
        return f"{winner} beats {loser} on {some_of(aspects, _ASPECTS_NAMED)}."
    if winner == HUMAN:
        return f"{loser} is found out more often than it passes for a person."
    return f"{winner} passes for a person more often than it is found out."
