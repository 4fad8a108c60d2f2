"""Moved to `engine.recipes.settings`."""

from storyjury.engine.recipes.settings import parse_assignments

__all__ = ["parse_assignments"]
