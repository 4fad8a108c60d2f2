"""What servers of one database agree on: their secrets and their public address."""

import secrets
from contextlib import suppress

from sqlalchemy import delete, insert, select
from sqlalchemy.exc import IntegrityError

from storyjury.db.schema.studies import server_settings
from storyjury.db.workspace import Workspace


def get_setting(workspace: Workspace, name: str) -> str | None:
    with workspace.read() as connection:
        query = select(server_settings.c.value).where(server_settings.c.name == name)
        value: str | None = connection.scalar(query)
    return value


def set_setting(workspace: Workspace, name: str, value: str | None) -> None:
    # Of two replicas that write at once, either may win.
    with suppress(IntegrityError), workspace.write() as connection:
        connection.execute(delete(server_settings).where(server_settings.c.name == name))
        if value is not None:
            connection.execute(insert(server_settings).values(name=name, value=value))


def get_secret(workspace: Workspace, name: str) -> str:
    """A random value, made on first use."""
    while (value := get_setting(workspace, name)) is None:
        with suppress(IntegrityError), workspace.write() as connection:
            made = secrets.token_hex(24)
            connection.execute(insert(server_settings).values(name=name, value=made))
    return value
