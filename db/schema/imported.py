"""Votes and ratings gathered with other tools."""
