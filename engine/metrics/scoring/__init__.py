"""Applies metrics to systems under a protocol."""
