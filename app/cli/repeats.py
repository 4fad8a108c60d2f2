"""Finds options that take one value and were given two, of which a parser keeps only the last."""

from collections.abc import Iterator, Sequence
from typing import Any


def overridden_options(command: Any, arguments: Sequence[str]) -> Iterator[str]:
    """`command` is the root of the tree that typer builds."""
    given: dict[str, str] = {}
    words = iter(arguments)
    for word in words:
        name, equals, value = word.partition("=")
        option = next((own for own in command.params if name in own.opts), None)
        if word == "--":
            return
        if not word.startswith("--"):
            command = getattr(command, "commands", {}).get(word, command)
        elif option and not option.is_flag:
            value = value if equals else next(words, "")
            if not option.multiple and given.get(name, value) != value:
                yield f"{name} is given twice: {value} is used, and {given[name]} is not."
            given[name] = value
