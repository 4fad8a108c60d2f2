"""How numbers are written for people. What could not be estimated is a dash."""

from math import isnan

MISSING = "-"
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


def p_value(p: float | None) -> str:
    return "<0.001" if p is not None and p < 0.001 else number(p)
