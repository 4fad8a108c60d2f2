"""Moved to `engine.metrics.scoring.stored`."""

from storyjury.engine.metrics.scoring.stored import score_system

__all__ = ["score_system"]
