"""The arithmetic of matching tokens with references."""
