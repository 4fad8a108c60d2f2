"""Finds Java and the programs that pycocoevalcap ships, and runs them."""

import re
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


def java_version(java: str) -> str | None:
    """The line in which it names its version, or None if it does not run.

    macOS has a `java` that only offers to install one, so it must be run to be believed.
    """
    try:
        done = subprocess.run([java, "-version"], capture_output=True, timeout=30, check=True)
    except (OSError, subprocess.SubprocessError):
        return None
    lines = (done.stderr + done.stdout).decode(errors="replace").splitlines()
    return next((line for line in lines if ' version "' in line), "unknown version")


def java_release(version: str) -> int | None:
    """Java 8 calls itself 1.8."""
    found = re.search(r'"(?:1\.)?(\d+)', version)
    return int(found[1]) if found else None


def java_command(purpose: str, *arguments: str | Path, java: str | None = None) -> list[str]:
    if not (java := java or shutil.which("java")):
        raise MetricUnavailable(
            f"{purpose} needs Java, and there is no `java` on the PATH. "
            "Install a Java runtime, such as Debian's default-jre-headless."
        )
    return [java, *_SETTINGS, *map(str, arguments)]


def run_java(
    purpose: str,
    *arguments: str | Path,
    seconds: float,
    given: bytes = b"",
    java: str | None = None,
) -> bytes:
    command = java_command(purpose, *arguments, java=java)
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
