"""What decides a run's stories. It is stored with them, and is known before torch is loaded."""

import hashlib
from collections.abc import Mapping
from typing import Any

from storyjury.engine.recipes.settings import Decoding, make_settings
from storyjury.engine.runs.folder import RunFolder
from storyjury.engine.runs.topic_plan import TopicPlan, plan_text


def telling_details(
    folder: RunFolder, features: str, changes: Mapping[str, Any], plan: TopicPlan | None = None
) -> dict[str, Any]:
    record = folder.record()
    settings = make_settings(record.settings.model_dump() | dict(changes))
    return {
        "run": folder.name,
        "recipe": record.recipe,
        "weights": hashlib.sha256(folder.weights.read_bytes()).hexdigest()[:16],
        "features": features,
        "template": record.template,
        **settings.model_dump(include=set(Decoding.model_fields)),
        **({"chosen_topics": plan_text(plan)} if plan else {}),
    }
