"""Makes and scores stories."""
