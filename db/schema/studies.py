"""Studies, their items, annotators, assignments and votes."""
