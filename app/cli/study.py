"""The study commands."""

import typer

commands = typer.Typer()
