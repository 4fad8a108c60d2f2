"""How numbers are written for people. What could not be estimated is a dash."""

import re
from math import isnan

MISSING = "-"
_BOUNDED = re.compile(r"(?:(\S+) )?\[(\S+), (\S+)\]")
COEFFICIENT_NAMES = {
    "pearson": "Pearson",
    "spearman": "Spearman",
    "kendall_b": "Kendall b",
    "kendall_c": "Kendall c",
}


def number(value: float | None, digits: int = 3) -> str:
    return MISSING if value is None or isnan(value) else f"{value:z.{digits}f}"


def percent(value: float | None) -> str:
    return MISSING if value is None or isnan(value) else f"{value:.1%}"


def interval(low: float | None, high: float | None, digits: int = 3) -> str:
    ends = number(low, digits), number(high, digits)
    return MISSING if MISSING in ends else "[{}, {}]".format(*ends)


def bounded(value: float | None, low: float | None, high: float | None) -> str:
    """A value, followed by its interval if it has one."""
    ends = interval(low, high)
    return number(value) if ends == MISSING else f"{number(value)} {ends}"


def unbounded(figure: str) -> tuple[str, str, str]:
    """The value and the two ends of what `bounded` or `interval` wrote. Any may be empty."""
    if found := _BOUNDED.fullmatch(figure):
        return found[1] or "", found[2], found[3]
    return "" if figure == MISSING else figure, "", ""


def p_value(p: float | None) -> str:
    return "<0.001" if p is not None and p < 0.001 else number(p)
