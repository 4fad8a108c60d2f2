"""SPICE (Anderson et al. 2016) through pycocoevalcap's jar. Nothing is downloaded unasked."""

import json
import sys
import tempfile
from collections.abc import Sequence
from contextlib import redirect_stdout
from pathlib import Path

import numpy as np

from storyjury.engine.metrics.java import MetricUnavailable, failed, packaged, run_java
from storyjury.engine.metrics.ngrams import Tokens
from storyjury.engine.metrics.pairs import Pairs
from storyjury.engine.metrics.statistics import Statistics, averaged

_CORENLP = ("stanford-corenlp-3.6.0.jar", "stanford-corenlp-3.6.0-models.jar")
_SECONDS_TO_START, _SECONDS_PER_PAIR = 600, 20


def missing_corenlp() -> list[str]:
    return [name for name in _CORENLP if not packaged(f"spice/lib/{name}").exists()]


def download_corenlp() -> None:
    """Fetch CoreNLP from Stanford. Call this only once the user has agreed."""
    from zipfile import BadZipFile

    from pycocoevalcap.spice.get_stanford_models import get_stanford_models

    try:
        with redirect_stdout(sys.stderr):
            get_stanford_models()
    except (OSError, BadZipFile) as error:
        raise MetricUnavailable(f"CoreNLP could not be downloaded: {error}.") from error


def spice(candidates: Sequence[Tokens], references: Sequence[Tokens], pairs: Pairs) -> Statistics:
    if missing := missing_corenlp():
        raise MetricUnavailable(
            f"SPICE needs Stanford CoreNLP 3.6.0: {packaged('spice/lib')} lacks "
            f"{' and '.join(missing)}. Copy from your own CoreNLP, or download it with "
            "`python -m pycocoevalcap.spice.get_stanford_models`."
        )
    groups = np.split(pairs.reference, pairs.starts[1:])
    questions = [
        {
            "image_id": number,
            "test": " ".join(candidate),
            "refs": [" ".join(references[reference]) for reference in group.tolist()],
        }
        for number, (candidate, group) in enumerate(zip(candidates, groups, strict=False))
    ]
    with tempfile.TemporaryDirectory() as folder:
        asked, answered = Path(folder, "asked.json"), Path(folder, "answered.json")
        asked.write_text(json.dumps(questions))
        arguments = ("-jar", packaged("spice/spice-1.0.jar"), asked, "-out", answered, "-silent")
        seconds = _SECONDS_TO_START + _SECONDS_PER_PAIR * len(pairs.reference)
        run_java("SPICE", "-Xmx8G", *arguments, seconds=seconds)
        try:
            answers = json.loads(answered.read_bytes())
            scores = {int(a["image_id"]): float(a["scores"]["All"]["f"] or 0) for a in answers}
            values = np.array([scores[number] for number in range(len(candidates))])
        except (OSError, ValueError, LookupError):
            raise failed("SPICE", b"it wrote no scores") from None
    return averaged(100 * np.nan_to_num(values))
