"""Results as tables for reading, and the report of a study."""
