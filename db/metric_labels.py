"""Moved to `metric_table`."""

from storyjury.db.metric_table import LABELS, in_usual_order, metric_label

__all__ = ["LABELS", "in_usual_order", "metric_label"]
