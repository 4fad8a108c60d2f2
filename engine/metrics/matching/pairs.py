"""Which references each candidate is compared with."""

from dataclasses import dataclass

import numpy as np

from storyjury.engine.metrics.matching.ngrams import Floats, Integers, expand_ranges


@dataclass(frozen=True, slots=True)
class Pairs:
    """Candidate-reference pairs, in order of candidate. References are numbered across groups."""

    candidate: Integers  # Per pair.
    reference: Integers  # Per pair.
    starts: Integers  # Per candidate: its first pair.
    first: Integers  # Per candidate: its group's first reference,
    stop: Integers  # the one after its last,
    left_out: Integers  # and the one that it does not meet, or `stop`.

    @classmethod
    def between(cls, first: Integers, stop: Integers, left_out: Integers) -> "Pairs":
        sizes = stop - first - (left_out < stop)
        if (sizes < 1).any():
            raise ValueError("Every candidate needs at least one reference.")
        candidate, reference = expand_ranges(first, sizes)
        reference += reference >= left_out[candidate]
        return cls(candidate, reference, np.cumsum(sizes) - sizes, first, stop, left_out)

    def number(self, candidate: Integers, reference: Integers) -> Integers:
        skipped = reference > self.left_out[candidate]
        return self.starts[candidate] + reference - self.first[candidate] - skipped

    def best(self, values: Floats) -> Integers:
        """Each candidate's first pair with the highest value."""
        return np.lexsort((-values, self.candidate))[self.starts]
