"""The score commands."""

import typer

commands = typer.Typer()
