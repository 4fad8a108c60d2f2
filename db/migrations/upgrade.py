"""Brings a database to the current revision when it is opened."""

import re
from pathlib import Path

from sqlalchemy import Connection, Engine, inspect, text

from storyjury.db.errors import UserError

HEAD = "0001"
_UPGRADE_LOCK = 0x53_4A_55_52  # Any number that all Storyjury processes agree on.


def stored_revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    revision: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    return revision


def upgrade(engine: Engine) -> None:
    with engine.connect() as connection:
        revision = stored_revision(connection)
    if revision == HEAD:
        return
    if revision is not None and not re.fullmatch("[0-9]{4}", revision):
        raise UserError("The database belongs to another program. Give Storyjury an empty one.")
    if revision is not None and revision > HEAD:
        raise UserError(
            f"The database has format {revision}, and this Storyjury reads up to {HEAD}. "
            "Upgrade Storyjury."
        )
    from alembic import command  # Slow to import, and rarely needed.
    from alembic.config import Config

    config = Config()
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    with engine.execution_options(writes=True).begin() as connection:
        if connection.dialect.name == "postgresql":
            connection.execute(text("SELECT pg_advisory_xact_lock(:key)"), {"key": _UPGRADE_LOCK})
        config.attributes["connection"] = connection
        command.upgrade(config, "head")
