"""Runs `storyjury` commands for the web app, in processes of their own."""
