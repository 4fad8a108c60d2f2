"""The server's secrets, made on first use."""

import secrets

from sqlalchemy import delete, insert, select
from sqlalchemy.exc import IntegrityError

from storyjury.db.schema.studies import server_secrets
from storyjury.db.workspace import Workspace


def get_secret(workspace: Workspace, name: str) -> str:
    with workspace.read() as connection:
        value = connection.scalar(
            select(server_secrets.c.value).where(server_secrets.c.name == name)
        )
    if value is not None:
        return str(value)
    made = secrets.token_hex(24)
    try:
        with workspace.write() as connection:
            connection.execute(insert(server_secrets).values(name=name, value=made))
    except IntegrityError:  # A replica made it first.
        return get_secret(workspace, name)
    return made


def forget_secret(workspace: Workspace, name: str) -> None:
    with workspace.write() as connection:
        connection.execute(delete(server_secrets).where(server_secrets.c.name == name))
