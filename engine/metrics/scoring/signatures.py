"""A score's signature is the protocol's fields up to `v:N`, and then the metric's own."""

import re
from collections.abc import Mapping

WEIGHTS = "weights:"
_PARTS = re.compile(r"(.*?\|v:\d+)(?:\|(.*))?")
_ON_TOKENS = re.compile(r"\|(?:tok|meteor):[^|]*")


def signed(protocol: str, own: str) -> str:
    """A function reads text as written, so the fields on tokens say nothing of its scores."""
    if not own:
        return protocol
    return f"{protocol if own.startswith(WEIGHTS) else frame(protocol)}|{own}"


def parts(signature: str) -> tuple[str, str]:
    found = _PARTS.fullmatch(signature)
    return (found[1], found[2] or "") if found else (signature, "")


def frame(signature: str) -> str:
    """Equal for scores that may stand in one table. The protocol's name decides the rest."""
    return _ON_TOKENS.sub("", parts(signature)[0])


def weights(signatures: Mapping[str, str]) -> dict[str, str]:
    """By metric, the digest of each reward model."""
    own = {metric: parts(signature)[1] for metric, signature in signatures.items()}
    return {m: text.removeprefix(WEIGHTS) for m, text in own.items() if text.startswith(WEIGHTS)}


def joint_signature(signatures: Mapping[str, str]) -> str:
    """One line for the metrics of one frame. Reward models' `weights` are given beside it."""
    shared = max((parts(signature)[0] for signature in signatures.values()), key=len, default="")
    own = {m: parts(s)[1] for m, s in signatures.items() if m not in weights(signatures)}
    if len(signatures) == 1 and any(own.values()):
        return next(iter(signatures.values()))
    return shared + "".join(f"|{m}({text.replace('|', ',')})" for m, text in own.items() if text)
