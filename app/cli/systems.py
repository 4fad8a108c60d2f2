"""The systems commands."""

import typer

commands = typer.Typer()
