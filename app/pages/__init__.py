"""The web app's pages, one per file."""
