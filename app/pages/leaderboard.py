"""Systems ranked by their metric scores, with intervals, beside what people made of them."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import streamlit as st

from storyjury.app.jobs.work import start_scoring
from storyjury.app.views import address
from storyjury.app.views.job_list import attempt, watch_jobs
from storyjury.app.views.markup import (
    begin_page,
    link,
    page_url,
    show,
    show_caption,
    show_next_step,
)
from storyjury.app.views.notices import SIMULATED, show_warning
from storyjury.app.views.picking import current_dataset, dataset_box, split_box
from storyjury.app.views.standings import Board, board_chart, board_csv, board_html, board_latex
from storyjury.db.browse import systems_in_split
from storyjury.db.datasets import Dataset
from storyjury.db.errors import some_of
from storyjury.db.metric_table import in_usual_order, metric_label
from storyjury.db.studies import list_studies
from storyjury.db.systems import HUMAN
from storyjury.db.workspace import Workspace
from storyjury.engine.metrics.reports.leaderboard import leaderboard
from storyjury.studies.analysis.standings import human_standings

Records = list[dict[Any, Any]]


def render(workspace: Workspace) -> None:
    begin_page("Leaderboard")
    if (dataset := current_dataset(workspace)) is None:
        return
    with st.container(horizontal=True):
        dataset_box(workspace, dataset)
        split = split_box(workspace, dataset)
        scores = leaderboard(workspace, dataset, split).to_dict("records")
        by = _ranking_metric(scores)
        votes = _chosen_study(workspace, dataset, split)
    simulated = any(row["simulated"] for row in votes)
    if simulated:
        show_warning(SIMULATED)
    boards = _boards(scores, votes, by, dataset.template)
    for number, board in enumerate(boards):
        if number and board.signature:
            st.subheader("Under another signature", anchor=False)
            held_out = "held-out" in board.signature
            why = " One reference of each item is held out and scored against the rest." * held_out
            show_caption(f"These scores cannot be compared with those above.{why}")
        _show_board(board, simulated)
        if not number and votes:
            show_caption(
                "Shaded columns: mean ratings. "
                if votes[0]["rated"]
                else "Shaded columns: the share of comparisons won against that study's other "
                "systems, with a tie as half. ",
                "To win is to be taken for the person. " * votes[0]["turing"],
                link("The study's results", "results", study=votes[0]["study"]),
            )
        elif not number:
            show_caption("No votes to set beside these yet. ", link("Run a study", "studies"))
        if not number and sum(board.by in own for own in board.scores.values()) > 1:
            st.altair_chart(board_chart(board), width=640)
    _offer_scoring(workspace, dataset, split, scores)
    watch_jobs(workspace, "score", dataset.name)


def _ranking_metric(scores: Records) -> str:
    if not (metrics := in_usual_order(row["metric"] for row in scores)):
        return ""
    usual = "meteor" if "meteor" in metrics else "cider"
    return address.choose("Rank by", metrics, "by", metric_label, default=usual, width=170)


def _chosen_study(workspace: Workspace, dataset: Dataset, split: str) -> Records:
    with workspace.read() as connection:
        names = {s.name for s in list_studies(connection) if s.design.get("split", split) == split}
    studies = defaultdict(list)
    for row in human_standings(workspace, dataset.id).to_dict("records"):
        if row["study"] in names:
            studies[row["study"]].append(row)
    if not studies:
        return []
    real_first = sorted(studies, key=lambda name: studies[name][0]["simulated"])
    name = address.choose("Beside the study", real_first, "study", width=260)
    return studies[name]


def _boards(scores: Records, votes: Records, by: str, template: bool) -> list[Board]:
    """One for each signature, the fullest first. Systems with votes alone come last."""
    judged: dict[str, dict[str, Any]] = defaultdict(dict)
    for row in votes:
        judged[row["system"]][row["aspect"]] = row
    grouped: dict[str, dict[str, dict[str, Any]]] = defaultdict(dict)
    for row in scores:
        grouped[row["signature"]].setdefault(row["system"], {})[row["metric"]] = row
    order = sorted(grouped, key=lambda s: (-len(grouped[s]), "held-out" in s, s[:4] != "vist", s))
    if unscored := judged.keys() - {row["system"] for row in scores}:
        grouped[""] = {system: {} for system in unscored}
        order.append("")
    return [Board(signature, grouped[signature], judged, by, template) for signature in order]


def _show_board(board: Board, simulated: bool) -> None:
    show(board_html(board, simulated))
    with st.container(horizontal=True, vertical_alignment="center"):
        show_caption(" ".join(["Small figures are 95% intervals.", *board.notes]))
        for label, write, ending in (("CSV", board_csv, "csv"), ("LaTeX", board_latex, "tex")):
            if board.metrics:
                file, key = f"leaderboard.{ending}", f"{ending} {board.signature}"
                st.download_button(label, write(board), file, key=key, on_click="ignore")


def _offer_scoring(
    workspace: Workspace, dataset: Dataset, split: str, scores: Sequence[dict[Any, Any]]
) -> None:
    with workspace.read() as connection:
        names = [system.name for system in systems_in_split(connection, dataset.id, split)]
    scored = {row["system"] for row in scores}
    if unscored := [name for name in names if name not in scored and name != HUMAN]:
        show_next_step(
            f"Not scored yet: {some_of(unscored, 30)}.",
            f"storyjury score {' '.join(unscored)} --data {dataset.name} --split {split}",
        )
        if st.button("Score them now", type="primary"):
            attempt(lambda: start_scoring(workspace, unscored, dataset.name, split))
    elif names == [HUMAN]:
        show_next_step(
            f"No system tells the {split} split of {dataset.name} yet. Add one, and score it.",
            links={
                "Train or generate": page_url("runs", data=dataset.name),
                "Upload a system's stories": page_url("upload", data=dataset.name),
            },
        )
