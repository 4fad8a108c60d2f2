"""The features commands."""

import typer

commands = typer.Typer()
