"""Data sets: readers, photos, vocabulary and the drawn sample."""
