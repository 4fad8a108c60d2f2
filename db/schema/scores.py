"""Metric scores, on the papers' 0-100 scale, each with the signature of its protocol."""

from sqlalchemy import JSON, Column, Double, ForeignKey, Integer, Table, Text

from storyjury.db.schema.base import UtcTime, metadata, now

story_scores = Table(
    "story_scores",
    metadata,
    Column("story_id", ForeignKey("stories.id", ondelete="CASCADE"), primary_key=True),
    Column("metric", Text, primary_key=True),
    Column("signature", Text, primary_key=True),
    Column("value", Double, nullable=False),
)

# Corpus BLEU and METEOR are not means of story scores, so they are stored too.
system_scores = Table(
    "system_scores",
    metadata,
    Column("system_id", ForeignKey("systems.id", ondelete="CASCADE"), primary_key=True),
    Column("split", Text, primary_key=True),
    Column("metric", Text, primary_key=True),
    Column("signature", Text, primary_key=True),
    Column("value", Double, nullable=False),
    Column("low", Double),
    Column("high", Double),
    # How many albums or sequences were scored, of how many, and a digest of which.
    Column("count", Integer, nullable=False),
    Column("total", Integer, nullable=False),
    Column("subset", Text, nullable=False),
)

# Each data set's latest metric audit. The record carries its own format number.
audits = Table(
    "audits",
    metadata,
    Column("dataset_id", ForeignKey("datasets.id", ondelete="CASCADE"), primary_key=True),
    Column("record", JSON, nullable=False),
    Column("created_at", UtcTime, nullable=False, default=now),
)
