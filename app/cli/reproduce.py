"""`reproduce`."""

from pathlib import Path
from typing import Annotated

import typer

from storyjury.app.cli.shell import JsonFlag, open_workspace, print_json, print_table, progress, say
from storyjury.app.cli.train import DataOption, DeviceOption, FeaturesOption, SetOption

commands = typer.Typer()


@commands.command(
    epilog="""\b
Examples:
  storyjury reproduce --data vist
  storyjury reproduce --data vist --preset paper --full --prefix paper"""
)
def reproduce(
    context: typer.Context,
    data: DataOption,
    full: Annotated[
        bool, typer.Option("--full", help="Add AREL's other three variants, and 64 topics.")
    ] = False,
    preset: Annotated[str, typer.Option(help="small or paper.")] = "small",
    features: FeaturesOption = None,
    changes: SetOption = None,
    prefix: Annotated[
        str | None, typer.Option(help="Runs are named PREFIX-RECIPE. Default: the data set.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Default: tables/PREFIX in the workspace.")
    ] = None,
    device: DeviceOption = "auto",
    as_json: JsonFlag = False,
) -> None:
    """Train every recipe and write both papers' tables. Run it again to go on after a stop."""
    from storyjury.engine.metrics.reports import tables
    from storyjury.engine.metrics.scoring.results import Settings
    from storyjury.engine.metrics.scoring.stored import score_systems
    from storyjury.engine.recipes.settings import make_settings, parse_assignments
    from storyjury.engine.runs.generate import generate
    from storyjury.engine.training.paper_tables import paper_sheets, write_tables
    from storyjury.engine.training.reproduce import paper_entries, request_for
    from storyjury.engine.training.start import train

    workspace, prefix, papers = open_workspace(context), prefix or data, paper_entries(full)
    settings = parse_assignments(changes or [])
    make_settings(settings)
    requests = [
        request_for(entry, data, prefix, preset, features, settings)
        for entries in papers.values()
        for entry in entries
    ]
    systems = []
    try:
        for number, request in enumerate(requests, 1):
            say(f"Run {number} of {len(requests)}: {request.name}")
            with progress(request.name) as advance:
                train(workspace, request, device, say, advance)
            systems.append(generate(workspace, request.name, device=device).system)
    except KeyboardInterrupt:
        say("Stopped. Run the same command to go on.")
        raise typer.Exit(130) from None
    with progress("Scoring") as advance:
        report = score_systems(workspace, systems, "test", Settings(), advance)
    sheets, out = paper_sheets(papers, report, prefix), out or workspace.root / "tables" / prefix
    write_tables(out, sheets, report)
    for note in [*report.notes, f"The tables are in {out}."]:
        say(note)
    if as_json:
        print_json(tables.as_json(report))
        return
    for paper, sheet in sheets.items():
        print(f"\n{paper}")
        print_table(sheet.header, sheet.rows)
        print("\n".join(sheet.notes))
