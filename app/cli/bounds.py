"""An outer bound on every command's numbers, behind which no array, float or column overflows."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import typer

from storyjury.db.errors import UserError

_MOST = 10**9
_MOST_SEED = 2**63 - 1


def bound_numbers(group: typer.Typer) -> None:
    for command in group.registered_commands:
        if command.callback is not None:
            command.callback = _checking(command.callback)
    for inner in group.registered_groups:
        if inner.typer_instance is not None:
            bound_numbers(inner.typer_instance)


def _checking(command: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(command)
    def checked(**options: object) -> Any:
        for name, value in options.items():
            most = _MOST_SEED if name == "seed" else _MOST
            if isinstance(value, int | float) and not abs(value) <= most:  # NaN fails this too.
                option = name.replace("_", "-")
                raise UserError(f"--{option} must be a number no larger than {most:,}.")
        return command(**options)

    return checked
