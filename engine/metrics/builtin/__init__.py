"""What computes the rows of the table of metrics."""
