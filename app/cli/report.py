"""`report`: everything a paper needs from a study."""

from pathlib import Path
from typing import Annotated

import typer

from storyjury.app.cli.shell import open_workspace, progress

commands = typer.Typer()


@commands.command()
def report(
    context: typer.Context,
    study: Annotated[str, typer.Argument(metavar="STUDY", help="A stored study.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write into.")],
    seed: Annotated[int, typer.Option(min=0, help="For permutations and resampling.")] = 0,
) -> None:
    """Write a study's page, LaTeX tables, figures, votes and methods section.

    \b
    Example:
      storyjury report first-study --out paper/human-study
    """
    from storyjury.studies.report.folder import write_report

    with progress("Drawing figures") as advance:
        page = write_report(open_workspace(context), study, out, seed, advance)
    print(page)
