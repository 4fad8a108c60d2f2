"""Moved to `audit.record`."""

from storyjury.engine.metrics.audit.record import latest_audit

__all__ = ["latest_audit"]
