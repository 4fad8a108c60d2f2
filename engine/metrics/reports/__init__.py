"""Scores side by side, and in the forms that people read."""
