"""The exceptions that stand for a mistake a user can mend."""

import difflib
from collections.abc import Iterable


class UserError(Exception):
    """Bad input. The message names the file, the place and the cure."""


class Unconfirmed(UserError):
    """Work that waits for the user's word. A command takes an option for it, and a page asks."""

    def __init__(self, stakes: str, deed: str, option: str = "yes") -> None:
        super().__init__(stakes, deed, option)
        self.stakes, self.deed, self.option = stakes, deed, option

    def __str__(self) -> str:
        return f"{self.stakes} Pass --{self.option} to {self.deed}."


def unknown_name(what: str, name: str, known: Iterable[str], cure: str = "") -> UserError:
    """The error for a name that matches nothing, with the nearest one that does."""
    choices = sorted(known)
    parts = [f"There is no {what} {name!r}."]
    if nearest := difflib.get_close_matches(name, choices, n=1):
        parts.append(f"Did you mean {nearest[0]!r}?")
    elif choices:
        parts.append(f"Choose from: {some_of(choices, 30)}.")
    return UserError(" ".join([*parts, cure]).strip())


def some_of(names: Iterable[object], limit: int = 5) -> str:
    """A few examples for a message: 'a, b, c and 12 more'."""
    listed = [str(name) for name in names]
    more = f" and {len(listed) - limit:,} more" if len(listed) > limit else ""
    return ", ".join(listed[:limit]) + more
