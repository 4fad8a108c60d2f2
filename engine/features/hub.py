"""Gets pretrained weights from the Hugging Face hub or its cache."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from storyjury.db.errors import UserError


@contextmanager
def fetching(model: str) -> Iterator[None]:
    """The libraries raise many kinds of error for a wrong name, no network or a bad file."""
    try:
        yield
    except UserError:
        raise
    except Exception as error:
        cause = (str(error).strip() or type(error).__name__).splitlines()[0].rstrip(".")
        raise UserError(
            f"The model {model} cannot be loaded: {cause[:300]}. Its first use needs the "
            "network; `storyjury doctor` shows the models already here."
        ) from error


def hub_file(repository: str, name: str) -> str:
    """A cached file needs no network."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    cached = try_to_load_from_cache(repository, name)
    return cached if isinstance(cached, str) else hf_hub_download(repository, name)


def quiet_transformers() -> Any:
    """transformers, without its reports on weights that one half of a model leaves unused."""
    import transformers

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    transformers.logging.set_verbosity_error()
    if not sys.stderr.isatty():
        transformers.logging.disable_progress_bar()
    return transformers
