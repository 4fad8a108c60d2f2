"""Finds out what fools a metric."""
