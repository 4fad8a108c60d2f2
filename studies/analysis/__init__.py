"""Statistics on votes, ratings and scores."""
