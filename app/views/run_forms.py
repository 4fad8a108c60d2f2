"""The forms that start training, generation and scoring."""

from collections.abc import Collection, Sequence
from pathlib import PurePath

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from storyjury.app.jobs import work
from storyjury.app.views import address
from storyjury.app.views.asking import asking_button
from storyjury.app.views.job_list import attempt
from storyjury.app.views.markup import page_url, show, show_caption, show_next_step, table
from storyjury.app.views.picking import metrics_box
from storyjury.db.browse import list_splits, systems_in_split
from storyjury.db.datasets import Dataset
from storyjury.db.metric_table import REWARD
from storyjury.db.systems import HUMAN
from storyjury.db.workspace import Workspace
from storyjury.engine.features.store import feature_names
from storyjury.engine.metrics.scoring.protocols import PROTOCOLS
from storyjury.engine.metrics.table import offered_names
from storyjury.engine.recipes.settings import RunSettings, make_settings
from storyjury.engine.recipes.table import PRESETS, RECIPES, WARM_UPS, preset_values
from storyjury.engine.runs.folder import RunFolder, RunRecord, read_runs
from storyjury.engine.training.request import Request

EXAMPLE_MODEL = "HuggingFaceTB/SmolVLM-256M-Instruct"
_A_MODEL = "A pretrained model"
_DECODINGS = ("beam", "greedy", "sample")


def usable_runs(workspace: Workspace) -> list[RunRecord]:
    """Those that have weights, and that this release can read."""
    runs = read_runs(workspace)[0]
    return [run for folder, run in runs if folder.weights.exists() and run.recipe in RECIPES]


def train_form(workspace: Workspace, dataset: Dataset) -> str | None:
    """The new run's name, once it has started."""
    if not (feature_sets := feature_names(workspace, dataset)):
        show_next_step(
            f"Training reads features, and {dataset.name} has none yet. Compute them from its "
            "photos (or add --from captions), then reload this page.",
            f"storyjury features {dataset.name} --encoder siglip",
        )
        return None
    left, middle, right = st.columns(3)
    recipe_name = address.choose("Recipe", list(RECIPES), "recipe", widget=left.selectbox)
    recipe = RECIPES[recipe_name]
    name = _name_box(middle, "Name of the run", recipe_name)
    warm_up = WARM_UPS[recipe.family]
    runs = [r for r in usable_runs(workspace) if RECIPES[r.recipe].family == recipe.family]
    runs.sort(
        key=lambda r: (
            r.dataset != dataset.name,
            r.recipe != warm_up,
            not RunFolder(workspace, r.name).finished(),
        )
    )
    sources = {run.name: run for run in runs}
    init = right.selectbox(
        "Start from",
        list(sources),
        format_func=lambda run: f"{run} ({sources[run].recipe})",
        index=0 if recipe.needs_init and sources else None,
        placeholder="Random weights",
    )
    inherits = f" The network's sizes and the decoding are those of {init}." if init else ""
    show_caption(f"{recipe.summary}.{inherits}")
    if recipe.needs_init and not sources:
        url = page_url("runs", data=dataset.name, do="Train", recipe=warm_up)
        show_next_step(f"{recipe_name} fine-tunes a run of {warm_up}.", links={"Train one": url})
        return None
    left, middle, right = st.columns(3)
    source = sources[init] if init else None
    preset = left.selectbox("Preset", PRESETS, _place(source and source.preset, PRESETS))
    features = middle.selectbox(
        "Features", feature_sets, _place(source and source.features, feature_sets)
    )
    changes = right.text_input("Settings to change", placeholder="steps=500 seed=1")
    with st.expander("This recipe's settings"):
        presets = [make_settings(preset_values(recipe, each)) for each in PRESETS]
        rows = (
            [key, RunSettings.model_fields[key].description or ""]
            + ["-" if (value := getattr(p, key)) is None else str(value) for p in presets]
            for key in recipe.setting_keys()
        )
        show(table(["Setting", "Meaning", *PRESETS], rows, text_columns=2))
    evaluate = st.checkbox("Afterwards, tell the test split and score it")

    def start() -> None:
        settings = work.parse_changes(changes)
        request = Request(recipe_name, dataset.name, name, init, preset, features, settings)
        work.start_training(workspace, request, evaluate)

    return name if st.button("Start training", type="primary") and attempt(start) else None


def generate_form(workspace: Workspace, dataset: Dataset) -> bool:
    runs = {run.name: run for run in usable_runs(workspace) if run.dataset == dataset.name}
    left, middle, right = st.columns(3)
    teller = address.choose("Storyteller", [*runs, _A_MODEL], "teller", widget=left.selectbox)
    split = middle.selectbox("Split", _splits(workspace, dataset))
    limit = right.number_input("Sequences", 1, value=None, placeholder="All")
    left, middle, right = st.columns(3)
    decoding: dict[str, object] = {}
    prompt = None
    if teller == _A_MODEL:
        model = middle.text_input("Its name on the Hugging Face hub, or a folder", EXAMPLE_MODEL)
        model = model.strip().removeprefix(work.PRETRAINED)
        teller, usual_name = work.PRETRAINED + model, PurePath(model).name
        prompt = right.text_input("Prompt", placeholder="The default")
    else:
        usual_name, own = teller, runs[teller].settings
        ways = {"beam": f"beam ({own.beam} wide)", "sample": f"sample (seed {own.seed})"}
        decoding["decoding"] = middle.selectbox(
            "Decoding",
            _DECODINGS,
            _place(own.decoding, _DECODINGS),
            format_func=lambda way: ways.get(way, way),
            key=f"decoding of {teller}",
        )
        decoding["no_repeat"] = st.checkbox(
            "Forbid repeating a sentence within a story", own.no_repeat, key=f"repeats of {teller}"
        )
    name = _name_box(left, "Name of the system", usual_name)
    score = st.checkbox("Afterwards, score the stories", value=True)
    what = (teller, dataset.name, split, name)

    def start(agreed: Collection[str]) -> None:
        work.start_generation(
            workspace,
            *what,
            score=score,
            overwrite="overwrite" in agreed,
            decoding=decoding,
            limit=limit,
            prompt=prompt,
        )

    return asking_button("Start generating", start, (what, decoding, limit, prompt))


def score_form(workspace: Workspace, dataset: Dataset) -> bool:
    left, middle, right = st.columns([1, 1, 3])
    split = left.selectbox("Split", _splits(workspace, dataset))
    protocol = middle.selectbox("Protocol", list(PROTOCOLS))
    with workspace.read() as connection:
        names = [system.name for system in systems_in_split(connection, dataset.id, split)]
    systems = right.multiselect("Systems", names, [name for name in names if name != HUMAN])
    rewards = [REWARD + run.name for run in usable_runs(workspace) if RECIPES[run.recipe].reward]
    metrics = metrics_box([*offered_names(), *rewards], "score metrics")
    return st.button("Start scoring", type="primary", disabled=not metrics) and attempt(
        lambda: work.start_scoring(workspace, systems, dataset.name, split, protocol, metrics)
    )


def _place(value: object, choices: Sequence[object]) -> int:
    return choices.index(value) if value in choices else 0


def _name_box(place: DeltaGenerator, label: str, usual: str) -> str:
    # Without a key, a new placeholder would wipe what was typed.
    return place.text_input(label, placeholder=usual, key=label).strip() or usual


def _splits(workspace: Workspace, dataset: Dataset) -> list[str]:
    with workspace.read() as connection:
        return list_splits(connection, dataset.id)
