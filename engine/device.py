"""Picks where tensors live."""

import os

import torch

from storyjury.db.errors import UserError


def choose_device(name: str = "auto") -> torch.device:
    """CUDA, else MPS, else the CPU. Under `torchrun` each rank takes its own GPU."""
    present = {"cuda": torch.cuda.is_available(), "mps": torch.mps.is_available(), "cpu": True}
    if name == "auto":
        name = next(kind for kind, there in present.items() if there)
    kind, _, index = name.partition(":")
    if not present.get(kind) or (index and not index.isdecimal()):
        usable = ", ".join(kind for kind, there in present.items() if there)
        raise UserError(f"The device {name!r} is not available here. Use auto, {usable}.")
    if kind != "cuda":
        return torch.device(kind)
    number = int(index or os.environ.get("LOCAL_RANK", "0"))
    if number >= torch.cuda.device_count():
        raise UserError(f"There is no GPU {number}: this machine has {torch.cuda.device_count()}.")
    return torch.device(kind, number)
