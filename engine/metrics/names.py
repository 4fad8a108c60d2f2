"""Moved to `db.metric_table`."""

from storyjury.db.metric_table import REWARD

__all__ = ["REWARD"]
