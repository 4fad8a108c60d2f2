"""The analyse commands."""

import typer

commands = typer.Typer()
