"""Trained runs: their folders, and telling stories with them."""
