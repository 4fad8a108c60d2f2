"""A study's status in words and cells, for the command line and the app alike."""

from collections.abc import Sequence

from storyjury.studies.questionnaire import QuestionTotals
from storyjury.studies.status import StudyStatus

SIMULATED = "Simulated: a program cast these votes. They say nothing about what people think."
TEMPLATE = "The reference stories of this data set come from templates. No person wrote them."


def labels(status: StudyStatus) -> list[str]:
    return [SIMULATED] * status.simulated + [TEMPLATE] * status.template_references


def progress_in_words(status: StudyStatus) -> str:
    speed = (
        "" if status.median_seconds is None else f" Median {status.median_seconds:.1f} s an item."
    )
    stopped = sum(person.screened_out for person in status.annotators)
    screened = f" People screened out: {stopped:,}." * bool(stopped)
    return (
        f"{status.counted:,} of {status.wanted:,} judgements counted; {status.items_complete:,} of "
        f"{status.items:,} items complete.\n{status.leased:,} under way, {status.surplus:,} "
        f"surplus, {status.excluded:,} excluded.{speed}{screened}"
    ) + "".join(
        f"\n{' vs '.join(one.systems)} {'stopped at' if one.stopped else 'goes on after'} look "
        f"{one.looks}."
        for one in status.comparisons
        if one.looks
    )


def annotator_table(status: StudyStatus) -> tuple[list[str], list[list[object]]]:
    header = [
        *("annotator", "id or label", "payment", "flags", "excluded", "batches", "items"),
        *("checks passed", "median s", "minutes", "code"),
    ]
    rows: list[list[object]] = [
        [
            *(person.annotator, person.identity or f"({person.source})", person.payment),
            *(", ".join(person.flags), person.exclusion or "", person.batches, person.judgements),
            f"{person.checks_passed} of {person.checks_passed + person.checks_failed}",
            person.median_seconds and round(person.median_seconds, 1),
            *(round(person.minutes, 1), person.code or ""),
        ]
        for person in status.annotators
    ]
    return header, rows


def questionnaire_table(totals: Sequence[QuestionTotals]) -> tuple[list[str], list[list[object]]]:
    rows: list[list[object]] = [
        [total.question, answer, people, total.asked]
        for total in totals
        for answer, people in total.counts.items()
    ]
    return ["question", "answer", "people", "of"], rows
