"""The backup commands."""

import typer

commands = typer.Typer()
