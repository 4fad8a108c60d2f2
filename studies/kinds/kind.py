"""What sets one kind of study apart from another."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Kind:
    summary: str
    instructions: str
    aspects: Mapping[str, str]  # Each aspect's question.
    # From the design's `systems` and `compare` to the groups of systems that are shown together.
    comparisons: Callable[[Sequence[str], str], list[tuple[str, ...]]]
    ties: bool = True
    tie_label: str = "Tie"  # Its first letter is its key, so it must come after F.
    shows_reference: bool = False
