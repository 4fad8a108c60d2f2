"""Scores stories. `api` is the supported interface."""
