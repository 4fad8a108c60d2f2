"""`plan`: the size and cost of a study."""

from dataclasses import asdict, replace
from typing import Annotated, Any

import typer

from storyjury.app.cli import outside
from storyjury.app.cli.shell import (
    ColumnOption,
    JsonFlag,
    print_json,
    print_table,
    say,
    warn_of_unused,
)


def _assumed(text: str) -> Any:
    return typer.Option(help=text, show_default=False)


def plan(
    context: typer.Context,
    preference: Annotated[
        float, typer.Option(help="The (wins + ties / 2) / votes to detect.")
    ] = 0.6,
    power: Annotated[float, typer.Option(help="The chance of detecting it.")] = 0.8,
    items: Annotated[int | None, _assumed("Give the power of this many items instead.")] = None,
    pilot: Annotated[
        str | None,
        typer.Option(metavar="STUDY", help="Take ties, correlations and time from this study."),
    ] = None,
    votes: outside.Votes = None,
    column: ColumnOption = None,
    answer: outside.Answers = None,
    item_before: outside.ItemBefore = None,
    ties: Annotated[float | None, _assumed("The share of tied votes (0.1).")] = None,
    item_correlation: Annotated[float | None, _assumed("Of two votes on an item (0.15).")] = None,
    annotator_correlation: Annotated[
        float | None, _assumed("Of two votes by one annotator (0.05).")
    ] = None,
    votes_per_item: Annotated[int | None, _assumed("Annotators on each item (5).")] = None,
    items_per_annotator: Annotated[int | None, _assumed("Items that each judges (30).")] = None,
    pairs: Annotated[int | None, _assumed("Pairs of systems to compare (1).")] = None,
    aspects: Annotated[int | None, _assumed("Aspects tested for each pair (1).")] = None,
    alpha: Annotated[float | None, _assumed("The level, over all the tests (0.05).")] = None,
    seconds: Annotated[float | None, _assumed("Time to judge one item (45).")] = None,
    checks: Annotated[float | None, _assumed("Paid checks per real item (1/6).")] = None,
    hourly_pay: Annotated[float | None, _assumed("In your currency (15).")] = None,
    fee: Annotated[float | None, _assumed("The panel's charge, as a share of pay (1/3).")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Say how many items and annotators a study needs, and what they cost.

    \b
    Examples:
      storyjury plan --preference 0.6 --power 0.9
      storyjury plan --preference 0.55 --pilot first-study --pairs 3 --aspects 3
      storyjury plan --items 150 --votes pilot.csv
    """
    from storyjury.studies.analysis import planning
    from storyjury.studies.analysis.evidence import Files

    # Ties wait until the preference is known, which limits how many there can be.
    assumed = planning.Assumptions(preference, ties=0)
    names = asdict(assumed).keys() - {"preference"}
    stated = {name: context.params[name] for name in names if context.params[name] is not None}
    measured: set[str] = set()
    simulated = False
    if pilot or votes:
        files = Files(votes or [], [], [], outside.layout(column, answer, item_before, None))
        evidence = outside.gather(context, pilot, files)
        outside.say_invalid(evidence)
        for caveat in evidence.caveats:
            say(caveat)
        before, assumed = assumed, planning.from_pilot(evidence.judgements, assumed)
        measured = {"ties", "item_correlation", "annotator_correlation"}
        measured |= {"seconds"} if assumed.seconds != before.seconds else set()
        simulated, notes = evidence.simulated, evidence.notes
        read = [account.as_json() for account in evidence.read]
        say("A small pilot gives rough correlations. Try larger ones too before you spend.")
    else:
        assumed = replace(assumed, ties=min(planning.Assumptions.ties, preference, 1 - preference))
        warn_of_unused(context, "without --votes", "--column", "--answer", "--item-before")
        notes, read = [], []
    if items is not None:
        warn_of_unused(context, "with --items, whose power is the result", "--power")
    for note in notes:
        say(f"Note: {note}")
    planned = planning.plan(replace(assumed, **stated), power=power, items=items)
    if as_json:
        print_json(asdict(planned) | {"simulated": simulated, "read": read, "notes": notes})
        return
    print(
        f"{planned.items:,} items and {planned.annotators:,} annotators "
        f"({planned.judgements:,} judgements) detect a preference of {preference:g} "
        f"with power {planned.power:.1%}.\n"
        f"That is {planned.hours:,.1f} hours of work with the checks, and costs "
        f"{planned.cost:,.2f} with the fee.\n"
    )
    origin = dict.fromkeys(measured, "pilot") | dict.fromkeys([*stated, "preference"], "you")
    print_table(
        ["Assumption", "Value", "From"],
        [
            (f"--{name.replace('_', '-')}", f"{value:.4g}", origin.get(name, "default"))
            for name, value in asdict(planned.assumptions).items()
        ],
    )
