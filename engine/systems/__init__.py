"""Brings other groups' stories in, and sends a system's stories out."""
