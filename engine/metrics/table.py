"""The metrics on offer, and how users may spell them."""

import re
from collections.abc import Iterable

from storyjury.db.errors import UserError, unknown_name
from storyjury.db.metric_table import LABELS, REWARD

BLEU = ("bleu1", "bleu2", "bleu3", "bleu4")
DISTINCT = ("distinct1", "distinct2", "distinct3", "distinct4")
DEFAULT_METRICS = (*BLEU, "meteor", "rouge_l", "cider")
REFERENCE_METRICS = (*DEFAULT_METRICS, "spice")

_SPELLINGS = {name.replace("_", ""): (name,) for name in LABELS} | {
    "default": DEFAULT_METRICS,
    "bleu": BLEU,
    "distinct": DISTINCT,
    "rouge": ("rouge_l",),
    "ciderd": ("cider",),
}


def parse_metrics(names: str | Iterable[str] | None) -> tuple[str, ...]:
    """From a list or from `a,b`. `ROUGE-L` and `Bleu_4` are understood too."""
    if names is None:
        return DEFAULT_METRICS
    metrics: list[str] = []
    for name in filter(None, map(str.strip, names.split(",") if isinstance(names, str) else names)):
        if name.startswith(REWARD) and name != REWARD:
            metrics.append(name)
        elif (spelling := re.sub(r"[\s_-]", "", name.lower())) in _SPELLINGS:
            metrics += _SPELLINGS[spelling]
        else:
            raise unknown_name("metric", name, [*LABELS, f"{REWARD}RUN"])
    if not metrics:
        raise UserError("Name at least one metric, such as bleu4,cider.")
    return tuple(dict.fromkeys(metrics))


def needs_model(metric: str) -> bool:
    """These look at the photos, so they need a workspace and torch."""
    return metric == "grounding" or metric.startswith(REWARD)
