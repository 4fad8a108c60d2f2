"""Text as tokens and sentences."""
