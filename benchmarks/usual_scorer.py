"""The baseline for scoring: `python usual_scorer.py PREDICTIONS.json REFERENCES.json [meteor]`."""

import json
import sys
from pathlib import Path

from pycocoevalcap.bleu.bleu import Bleu
from pycocoevalcap.cider.cider import Cider
from pycocoevalcap.meteor.meteor import Meteor
from pycocoevalcap.rouge.rouge import Rouge


def usual_scores(
    predictions: dict[str, list[str]], references: dict[str, list[str]]
) -> dict[str, float]:
    bleu = Bleu(4).compute_score(references, predictions, verbose=0)[0]
    scores = {f"bleu{order}": value for order, value in enumerate(bleu, 1)}
    scores["rouge_l"] = Rouge().compute_score(references, predictions)[0]
    scores["cider"] = Cider().compute_score(references, predictions)[0]
    return {metric: 100 * float(value) for metric, value in scores.items()}


def usual_meteor(
    predictions: dict[str, list[str]], references: dict[str, list[str]]
) -> dict[str, float]:
    return {"meteor": 100 * Meteor().compute_score(references, predictions)[0]}


if __name__ == "__main__":
    scorer = usual_meteor if sys.argv[3:] == ["meteor"] else usual_scores
    print(json.dumps(scorer(*(json.loads(Path(path).read_bytes()) for path in sys.argv[1:3]))))
