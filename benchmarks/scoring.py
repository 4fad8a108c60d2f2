"""BLEU, ROUGE-L and CIDEr against pycocoevalcap: in one process, and as whole commands."""

import json
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np

from benchmarks.table import Row, cpu_seconds, ratio_row, run_python
from storyjury.engine.metrics.api import score
from tests.conftest import REFERENCE_DATA

Texts = dict[str, list[str]]
METRICS = "bleu,rouge_l,cider"
USUAL_SCORER = Path(__file__).with_name("usual_scorer.py")
_ALBUMS, _COPIES, _COMMON_WORDS = 1010, 10, 500


def measure() -> list[Row]:
    from benchmarks.usual_scorer import usual_scores

    predictions, references, origin = _stories()
    ours, theirs = {}, {}
    fast = cpu_seconds(
        lambda: ours.update(score(predictions, references, metrics=METRICS)["scores"]), repeats=5
    )
    slow = cpu_seconds(lambda: theirs.update(usual_scores(predictions, references)), repeats=2)
    check_equal(ours, theirs)
    work = f"BLEU + ROUGE-L + CIDEr, {len(references):,} {origin}"
    rows = [ratio_row(work, fast, slow, 25, "pycocoevalcap")]

    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, "predictions.json"), Path(folder, "references.json")]
        for path, texts in zip(paths, _enlarged(predictions, references), strict=True):
            path.write_text(json.dumps(texts))
        command = ["-m", "storyjury.app", "score", "--metrics", METRICS, "--json"]
        command += ["--predictions", str(paths[0]), "--references", str(paths[1])]
        fast, _, printed = min(run_python(*command) for _ in range(2))
        slow, _, expected = run_python(USUAL_SCORER, *paths)
    check_equal(json.loads(printed)["scores"], json.loads(expected))
    work = f"The same as a whole `score` command, {_COPIES * len(references):,} albums"
    return [*rows, ratio_row(work, fast, slow, 15, "pycocoevalcap")]


def check_equal(ours: dict[str, float], theirs: dict[str, float]) -> None:
    if any(abs(ours[metric] - value) > 1e-9 for metric, value in theirs.items()):
        raise AssertionError(f"The scorers disagree: {ours} against {theirs}.")


def _stories() -> tuple[Texts, Texts, str]:
    """AREL's stories and VIST's references, or made-up ones of the same size."""
    published = REFERENCE_DATA / "published"
    if published.is_dir():
        predictions, references = (
            json.loads((published / name).read_bytes())
            for name in ("arel/prediction_test.json", "test_reference.json")
        )
        # pycocoevalcap would count the spare spaces.
        return {key: [predictions[key][0].strip()] for key in references}, references, "VIST albums"
    rng = np.random.default_rng(0)

    def story(words: float) -> str:
        sentences = (rng.zipf(1.2, 1 + rng.poisson(words)) % 10_000 for _ in range(5))
        return " ".join(" ".join(f"w{word}" for word in s) + " ." for s in sentences)

    keys = [f"album{number}" for number in range(_ALBUMS)]
    references = {key: [story(9.25) for _ in range(5)] for key in keys}
    return {key: [story(7)] for key in keys}, references, "made-up albums"


def _enlarged(predictions: Texts, references: Texts) -> list[Texts]:
    """Each copy respells all but the commonest words, so that the number of n-grams grows too."""
    counts = Counter(word for texts in references.values() for t in texts for word in t.split())
    common = {word for word, _ in counts.most_common(_COMMON_WORDS)}

    def respelled(text: str, copy: int) -> str:
        return " ".join(
            w if w in common or not w.isalnum() else f"{w}x{copy}" for w in text.split()
        )

    return [
        {
            f"{key}-{copy}": [respelled(text, copy) for text in texts]
            for copy in range(_COPIES)
            for key, texts in side.items()
        }
        for side in (predictions, references)
    ]
