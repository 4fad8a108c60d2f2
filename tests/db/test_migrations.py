from pathlib import Path

import pytest
from alembic.script import ScriptDirectory
from sqlalchemy import inspect, text

from storyjury.db.errors import UserError
from storyjury.db.migrations import upgrade
from storyjury.db.schema import metadata


def layout(connection):
    """What the database says of itself. Alembic's own comparison overlooks keys and names."""
    found = inspect(connection)
    return {
        table: {
            "columns": [
                column | {"type": repr(column["type"])} for column in found.get_columns(table)
            ],
            "primary": found.get_pk_constraint(table),
            "foreign": sorted(found.get_foreign_keys(table), key=repr),
            "unique": sorted(found.get_unique_constraints(table), key=repr),
            "indexes": sorted(found.get_indexes(table), key=repr),
        }
        for table in found.get_table_names()
        if table != "alembic_version"
    }


def test_the_migrations_make_the_schema(any_workspace):
    with any_workspace.write() as connection:
        migrated = layout(connection)
        metadata.drop_all(connection)
        assert layout(connection) == {}
        metadata.create_all(connection)
        assert migrated == layout(connection)
    assert migrated.keys() == metadata.tables.keys()


def test_the_head_that_opening_expects_is_the_last_migration():
    assert ScriptDirectory(Path(upgrade.__file__).parent).get_heads() == [upgrade.HEAD]


@pytest.mark.parametrize(
    ("revision", "message"),
    [("9999", "has format 9999.*Upgrade Storyjury"), ("00003fa9c1de", "another program")],
)
def test_a_newer_or_foreign_database_is_refused(any_workspace, revision, message):
    with any_workspace.write() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = :r"), {"r": revision})
    any_workspace.close()
    with pytest.raises(UserError, match=message):
        any_workspace.read()
