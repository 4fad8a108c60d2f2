"""The metrics' names as papers print them, in their usual order. Scoring and analysis share it."""

from collections.abc import Iterable

LABELS = {
    **{f"bleu{n}": f"BLEU-{n}" for n in range(1, 5)},
    **{"meteor": "METEOR", "rouge_l": "ROUGE-L", "cider": "CIDEr", "spice": "SPICE"},
    **{"length": "Length", "repetition": "Repetition"},
    **{f"distinct{n}": f"Distinct-{n}" for n in range(1, 5)},
    "grounding": "Grounding",
}
REWARD = "reward:"


def metric_label(metric: str) -> str:
    return LABELS.get(metric, metric)


def in_usual_order(metrics: Iterable[str]) -> list[str]:
    place = {name: number for number, name in enumerate(LABELS)}
    return sorted(set(metrics), key=lambda name: (place.get(name, len(place)), name))
