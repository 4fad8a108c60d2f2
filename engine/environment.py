"""What this installation can do: its device, Java and downloaded models."""

import platform
import shutil
import subprocess
from importlib.metadata import version
from pathlib import Path
from typing import Any

import torch
from huggingface_hub import constants, try_to_load_from_cache

from storyjury.engine.device import choose_device
from storyjury.engine.features.catalogue import ENCODERS, TORCHVISION_RESNET152


def describe_versions() -> dict[str, str]:
    packages = ("storyjury", "torch", "transformers", "streamlit")
    return {"python": platform.python_version()} | {name: version(name) for name in packages}


def describe_device() -> dict[str, Any]:
    device = choose_device()
    gpus = [torch.cuda.get_device_name(number) for number in range(torch.cuda.device_count())]
    return {"name": device.type, "gpus": gpus, "threads": torch.get_num_threads()}


def describe_java() -> dict[str, Any]:
    """macOS has a `java` that only offers to install one, so it must be run to be believed."""
    if path := shutil.which("java"):
        try:
            done = subprocess.run([path, "-version"], capture_output=True, text=True, timeout=30)
        except (OSError, subprocess.TimeoutExpired):
            return {"ok": False, "path": path, "version": None}
        if done.returncode == 0:
            lines = (done.stderr + done.stdout).splitlines()
            named = next((line for line in lines if " version " in line), "unknown version")
            return {"ok": True, "path": path, "version": named}
    return {"ok": False, "path": path, "version": None}


def describe_model_cache() -> dict[str, Any]:
    def downloaded(weights: str) -> bool:
        if weights == TORCHVISION_RESNET152:
            return any(Path(torch.hub.get_dir(), "checkpoints").glob("resnet152-394f9c45.pth"))
        return isinstance(try_to_load_from_cache(weights, "model.safetensors"), str)

    return {
        "folder": constants.HF_HUB_CACHE,
        "offline": constants.HF_HUB_OFFLINE,
        "encoders": {name: downloaded(spec.weights) for name, spec in ENCODERS.items()},
    }
