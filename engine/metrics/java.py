"""Finds Java and the programs that pycocoevalcap ships, and runs them."""

import shutil
import subprocess
from importlib.util import find_spec
from pathlib import Path

from storyjury.db.errors import UserError

# Text must not depend on the user's locale.
_SETTINGS = ("-Dfile.encoding=UTF-8", "-Duser.language=en", "-Duser.country=US")


class MetricUnavailable(UserError):
    """One metric cannot be computed here. The others can go on."""


def packaged(path: str) -> Path:
    """A file inside pycocoevalcap, found without importing it."""
    spec = find_spec("pycocoevalcap")
    if spec is None or not spec.submodule_search_locations:
        raise MetricUnavailable("pycocoevalcap is missing: pip install pycocoevalcap==1.2")
    return Path(next(iter(spec.submodule_search_locations)), path)


def java_command(purpose: str, *arguments: str | Path) -> list[str]:
    if not (java := shutil.which("java")):
        raise MetricUnavailable(
            f"{purpose} needs Java, and there is no `java` on the PATH. "
            "Install a Java runtime, such as Debian's default-jre-headless."
        )
    return [java, *_SETTINGS, *map(str, arguments)]


def run_java(purpose: str, *arguments: str | Path, seconds: float, given: bytes = b"") -> bytes:
    command = java_command(purpose, *arguments)
    try:
        ended = subprocess.run(command, input=given, capture_output=True, timeout=seconds)
    except subprocess.TimeoutExpired:
        raise timed_out(purpose, seconds) from None
    except OSError as error:
        raise failed(purpose, str(error).encode()) from None
    if ended.returncode:
        raise failed(purpose, ended.stderr or ended.stdout)
    return ended.stdout


def timed_out(purpose: str, seconds: float) -> MetricUnavailable:
    return MetricUnavailable(
        f"{purpose} timed out: Java gave no answer in {seconds:g} seconds. "
        "Check that `java -version` works and that 2 GB of memory are free."
    )


def failed(purpose: str, output: bytes) -> MetricUnavailable:
    lines = output.decode(errors="replace").splitlines()
    causes = [line for line in lines if line.strip() and not line.startswith(("\t", "Picked up"))]
    cause = causes[-1].strip()[:300] if causes else "it gave no reason"
    return MetricUnavailable(
        f"{purpose} failed: Java stopped ({cause}). Check that `java -version` works."
    )
