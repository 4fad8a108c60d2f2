"""The serve commands."""

import typer

commands = typer.Typer()
