"""The `study` commands that exclude, include and erase annotators."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from storyjury.app.cli.shell import StudyArgument, open_study, say

commands = typer.Typer()
_WHO = "A pseudonym, panel id, link label or personal completion code."
People = Annotated[list[str], typer.Argument(metavar="ANNOTATOR...", help=_WHO)]


@commands.command()
def exclude(
    context: typer.Context,
    name: StudyArgument,
    people: People,
    reason: Annotated[str, typer.Option(help="Goes into the report.")] = "excluded on review",
) -> None:
    """Stop counting annotators' votes and reopen their slots. `include` undoes it."""
    from storyjury.studies import moderation

    moderation.exclude(*open_study(context, name), people, reason)
    print(f"Excluded {', '.join(people)}. Their slots are free again.")


@commands.command()
def include(context: typer.Context, name: StudyArgument, people: People) -> None:
    """Count excluded annotators' votes again."""
    from storyjury.studies import moderation

    moderation.include(*open_study(context, name), people)
    print(f"Included {', '.join(people)}. Votes gathered in their place are now surplus.")


@commands.command()
def erase(
    context: typer.Context,
    name: StudyArgument,
    person: Annotated[str, typer.Argument(metavar="ANNOTATOR", help=_WHO)],
    yes: Annotated[bool, typer.Option("--yes", help="Confirm. It cannot be undone.")] = False,
) -> None:
    """Delete one annotator's id and all their answers for good, at their request."""
    from storyjury.studies import moderation

    print(moderation.erase(*open_study(context, name), person, confirmed=yes))


@commands.command()
def returns(
    context: typer.Context,
    name: StudyArgument,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Prolific's demographic export.")],
    erase: Annotated[bool, typer.Option("--erase", help="Erase them as well.")] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Confirm erasing.")] = False,
) -> None:
    """List who returned their submission on Prolific, and stop counting and paying them."""
    from storyjury.db.files.text import read_bytes
    from storyjury.studies import moderation
    from storyjury.studies.returns import mark_returns

    workspace, study = open_study(context, name)
    found = mark_returns(workspace, study, read_bytes(file), str(file))
    sys.stdout.writelines(f"{person.identity}\n" for person in found.people)
    say(" ".join([f"Returned and excluded: {len(found.people):,}.", *found.notes]))
    if found.people and erase:
        pseudonyms = (person.pseudonym for person in found.people)
        say(moderation.erase(workspace, study, *pseudonyms, confirmed=yes))
    elif found.people:
        say("Their answers are still stored and exported. Add --erase before you publish.")
