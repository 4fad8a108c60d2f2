"""The tell commands."""

import typer

commands = typer.Typer()
