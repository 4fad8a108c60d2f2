"""Compiles the aligner's steps with Numba, and keeps the machine code in the user's cache."""

import hashlib
import logging
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from llvmlite.binding import get_host_cpu_features, get_host_cpu_name

from storyjury.engine.metrics.matching.meteor.cache import cache_folder, kept

_Step = TypeVar("_Step", bound=Callable[..., Any])
# Steps work in arrays that they are given. Numba then need not count references, which is slow.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_log = logging.getLogger(__name__)


def step(function: _Step) -> _Step:
    """For a function that only compiled code calls.

    Numba compiles it once more for each literal that it is given, so counters start as `int64(0)`.
    """
    # Inlined, since a call would copy some hundred fields of the arrays that it passes.
    return cast(_Step, numba.njit(function, no_cpython_wrapper=True, forceinline=True, **_OPTIONS))


def compile_for(function: _Step, *arguments: object) -> _Step:
    """The function and its steps as machine code for such arguments. Threads can share it."""
    compiled = numba.njit(function, nogil=True, **_OPTIONS)
    types = tuple(map(numba.typeof, arguments))
    folder = cache_folder() / f"code-{_fingerprint()}"

    def fill() -> None:
        _log.warning("Compiling METEOR for this processor. This is done once.")
        _keep_in(folder, compiled)
        compiled.compile(types)

    try:
        kept(folder, fill)
        _keep_in(folder, compiled)
        _load(compiled, types)
    except (OSError, RuntimeError):  # Numba reads its cache only where it can write too.
        _log.warning(
            "METEOR's code cannot be kept in %s, so every run compiles it. "
            "Set XDG_CACHE_HOME to a folder that can be written.",
            folder.parent,
        )
    if not compiled.signatures:
        compiled.compile(types)
    return cast(_Step, compiled)


def _load(compiled: Any, types: tuple[Any, ...]) -> None:
    """`compile` loads kept code too, but first readies the compiler: a seventh of a `score` run."""
    with suppress(AttributeError):  # This way in is Numba's own, and may move.
        if not compiled.signatures and (
            code := compiled._cache._load_overload(types, compiled.targetctx)
        ):
            compiled.add_overload(code)


def _keep_in(folder: Path, compiled: Any) -> None:
    usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        compiled.enable_caching()
    finally:
        numba.config.CACHE_DIR = usual


def _fingerprint() -> str:
    """Of all that the code depends on. Numba by itself would watch only one source file."""
    here = Path(__file__).parent
    sources = [(path.read_bytes(), path.stat().st_mtime) for path in sorted(here.glob("*.py"))]
    machine = get_host_cpu_name(), get_host_cpu_features().flatten()
    everything = here, sources, machine, sys.version, numba.__version__
    return hashlib.sha256(repr(everything).encode()).hexdigest()[:16]
