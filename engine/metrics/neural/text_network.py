"""A pinned text model on the best device, and the batches that it reads."""

from collections.abc import Iterator, Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from storyjury.engine.device import choose_device
from storyjury.engine.features.hub import Pinned

_TOKENS_AT_ONCE = {"cpu": 512, "mps": 2048, "cuda": 4096}


class TextNetwork:
    """Always float32, so that scores do not depend on the device."""

    def __init__(self, model: Pinned, class_name: str, **options: Any) -> None:
        self.device = choose_device()
        self.tokenizer = model.load("AutoTokenizer")
        self.network = model.load(class_name, **options).to(self.device, torch.float32)

    def batches(self, texts: Sequence[list[int]]) -> Iterator[tuple[list[int], Tensor, Tensor]]:
        """Texts of like length together: their places in `texts`, padded ids, and a mask."""
        waiting = sorted(range(len(texts)), key=lambda at: -len(texts[at]))
        while waiting:
            size = max(1, _TOKENS_AT_ONCE[self.device.type] // len(texts[waiting[0]]))
            places, waiting = waiting[:size], waiting[size:]
            ids = pad_sequence([torch.tensor(texts[at]) for at in places], True, -1).to(self.device)
            yield places, ids.clamp(min=0), ids >= 0
