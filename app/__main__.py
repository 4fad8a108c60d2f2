"""`python -m storyjury.app` is the `storyjury` command."""

from storyjury.app.cli.main import run

run()
