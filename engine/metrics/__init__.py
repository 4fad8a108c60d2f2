"""Story metrics."""
