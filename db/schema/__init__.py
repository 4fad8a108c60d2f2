"""The tables. A change here needs a new revision under `migrations/versions`."""

from storyjury.db.schema import corpus, imported, judges, scores, studies
from storyjury.db.schema.base import metadata

__all__ = ["corpus", "imported", "judges", "metadata", "scores", "studies"]
