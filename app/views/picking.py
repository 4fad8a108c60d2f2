"""The choice of data set, split and metrics, which several pages begin with."""

from collections.abc import Sequence
from typing import Literal

import streamlit as st

from storyjury.app.views import address
from storyjury.app.views.markup import show_next_step
from storyjury.db.browse import list_splits
from storyjury.db.datasets import Dataset, get_dataset, list_datasets
from storyjury.db.metric_table import metric_label
from storyjury.db.workspace import Workspace
from storyjury.engine.metrics.table import DEFAULT_METRICS

_REMEMBERED = "chosen data set"
_Label = Literal["visible", "collapsed"]


def current_dataset(workspace: Workspace) -> Dataset | None:
    """The one in the address, else the last one chosen. With none, says how to add one."""
    with workspace.read() as connection:
        known = {dataset.name: dataset for dataset in list_datasets(connection)}
        if not known:
            show_next_step(
                "This workspace has no data set yet. Make the drawn sample, or import VIST or "
                "your own stories, then reload this page.",
                "storyjury demo --no-serve\n"
                "storyjury data fetch vist --photos 500\n"
                "storyjury data import NAME PATH --photos DIR",
            )
            return None
        if named := address.read("data"):
            dataset = get_dataset(connection, named)
        else:
            dataset = known.get(st.session_state.get(_REMEMBERED, ""), next(iter(known.values())))
    st.session_state[_REMEMBERED] = dataset.name
    address.keep("data", dataset.name)
    return dataset


def dataset_box(workspace: Workspace, current: Dataset, label: _Label = "visible") -> None:
    """Appears only where there is a choice."""
    with workspace.read() as connection:
        names = [dataset.name for dataset in list_datasets(connection)]
    if len(names) > 1:
        address.choose(
            "Data set", names, "data", default=current.name, width=150, label_visibility=label
        )


def split_box(workspace: Workspace, dataset: Dataset, label: _Label = "visible") -> str:
    with workspace.read() as connection:
        splits = list_splits(connection, dataset.id)
    return address.choose("Split", splits, "split", width=95, label_visibility=label)


def metrics_box(offered: Sequence[str], key: str) -> list[str]:
    return st.multiselect("Metrics", offered, DEFAULT_METRICS, format_func=metric_label, key=key)
