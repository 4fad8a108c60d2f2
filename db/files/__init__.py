"""Readers and writers for the files that users bring and take away."""
