"""Chooses among the matches by a beam search along the reference, breaking ties as the jar does."""

from typing import NamedTuple

import numpy as np
from numba import int64

from storyjury.engine.metrics.matching.meteor.compiling import step
from storyjury.engine.metrics.matching.meteor.index import Numbers
from storyjury.engine.metrics.matching.meteor.matches import EXACT, Matches, is_certain
from storyjury.engine.metrics.matching.ngrams import Integers

WIDTH = 40
# A path's rank is one integer, the lower the better: most weight, fewest chunks, least distance.
_CHUNK = 1 << 31
_WEIGHT = 1 << 47
_FIRST_RANK = ((1 << 16) - 1) * _WEIGHT
_FARTHEST = _CHUNK - 1  # Distance stops here, where the jar's would overflow.
MOST_WORDS = (1 << 16) - 1  # So that weight and chunks fit.
# A move is 64 * choice + the place in the beam of the path that makes it.
_SKIP, _PASS = -1, -2  # Any other choice is a match's number.
_CLOSED = -1


class Beam(NamedTuple):
    """Paths are in order of rank. Rows 0 and 1 take turns to hold them and their children."""

    ranks: Integers  # [row, path]
    chunk_ends: Integers  # [row, path]: where in the candidate its open chunk ends, or _CLOSED.
    covered: Integers  # [row, path]: where in the reference its last match ends.
    used: Integers  # [row, path, block]: as bits, the candidate's words that it has matched.
    moves: Numbers  # [turn, path]: how each path was made.
    chosen: Integers  # The best path's matches, from left to right.

    @classmethod
    def room_for(cls, longest: int) -> "Beam":
        ranks, chunk_ends, covered = np.empty((3, 2, WIDTH), np.int64)
        used = np.empty((2, WIDTH, longest // 64 + 2), np.int64)
        moves = np.empty((longest, WIDTH), np.int32)
        return cls(ranks, chunk_ends, covered, used, moves, np.empty(longest, np.int64))


@step
def search(matches: Matches, words: int, candidate_words: int, beam: Beam) -> int:
    """The numbers of the chosen matches are left in `beam.chosen`, from the returned place on."""
    blocks = candidate_words // 64 + 1
    beam.ranks[0, 0], beam.chunk_ends[0, 0], beam.covered[0, 0] = _FIRST_RANK, _CLOSED, 0
    for block in range(blocks):
        beam.used[0, 0, block] = 0
    turn, paths = int64(0), int64(1)
    for position in range(words):
        # Between two words that nothing matches, no path changes.
        if matches.touching[0, position] or matches.touching[0, max(position - 1, 0)]:
            paths = _rank_children(matches, position, beam, turn, paths)
            _make_children(matches, beam, turn, paths, blocks)
            turn += 1
    return _trace_back(beam, turn, _best_at_end(beam, turn, paths))


@step
def _rank_children(matches: Matches, position: int, beam: Beam, turn: int, paths: int) -> int:
    """Keep the best moves at this position. Return how many there are."""
    row, certain = turn & 1, is_certain(matches, position)
    ranks, moves = beam.ranks[1 - row], beam.moves[turn]
    size: int = int64(0)
    for path in range(paths):
        rank, chunk_end = beam.ranks[row, path], beam.chunk_ends[row, path]
        if position < beam.covered[row, path]:
            size = _offer(ranks, moves, size, rank, 64 * _PASS + path)
            continue
        closing = _CHUNK if chunk_end != _CLOSED else 0
        for number in range(matches.starts[position], matches.starts[position + 1]):
            match = matches.listed[number]
            if _are_free(beam.used[row, path], match.candidate_start, match.candidate_length):
                child = rank - _WEIGHT * _weight(match)
                child += closing if match.candidate_start != chunk_end else 0
                size = _offer(ranks, moves, size, child, 64 * number + path)
                # The jar adds a match's distance to the children after it, not to its own.
                rank = min(rank + abs(position - match.candidate_start), rank | _FARTHEST)
        if not certain:
            size = _offer(ranks, moves, size, rank + closing, 64 * _SKIP + path)
    return size


@step
def _weight(match: np.record) -> int:
    return 2 if match.stage == EXACT else int(match.length // 2 + match.candidate_length // 2)


@step
def _are_free(used: Integers, start: int, length: int) -> bool:
    taken = 0
    for word in range(start, start + length):
        taken |= used[word >> 6] >> (word & 63)
    return not taken & 1


@step
def _offer(ranks: Integers, moves: Numbers, size: int, rank: int, move: int) -> int:
    """Put a child behind all that rank as well or better. The last falls off a full beam."""
    if size == WIDTH and rank >= ranks[WIDTH - 1]:
        return size
    place = min(size, WIDTH - 1)
    while place > 0 and ranks[place - 1] > rank:
        ranks[place], moves[place] = ranks[place - 1], moves[place - 1]
        place -= 1
    ranks[place], moves[place] = rank, move
    return min(size + 1, WIDTH)


@step
def _make_children(matches: Matches, beam: Beam, turn: int, paths: int, blocks: int) -> None:
    """Only the children that survived are built."""
    old, new = turn & 1, 1 - (turn & 1)
    for path in range(paths):
        choice, parent = beam.moves[turn, path] >> 6, beam.moves[turn, path] & 63
        for block in range(blocks):
            beam.used[new, path, block] = beam.used[old, parent, block]
        beam.covered[new, path] = beam.covered[old, parent]
        beam.chunk_ends[new, path] = beam.chunk_ends[old, parent] if choice == _PASS else _CLOSED
        if choice >= 0:
            match = matches.listed[choice]
            end = match.candidate_start + match.candidate_length
            beam.covered[new, path], beam.chunk_ends[new, path] = match.start + match.length, end
            for word in range(match.candidate_start, end):
                beam.used[new, path, word >> 6] |= 1 << (word & 63)


@step
def _best_at_end(beam: Beam, turn: int, paths: int) -> int:
    ranks, best = beam.ranks[turn & 1], 0
    for path in range(paths):
        if beam.chunk_ends[turn & 1, path] != _CLOSED:
            ranks[path] += _CHUNK
        if ranks[path] < ranks[best]:
            best = path
    return best


@step
def _trace_back(beam: Beam, turns: int, path: int) -> int:
    first = len(beam.chosen)
    for turn in range(turns - 1, -1, -1):
        choice, path = beam.moves[turn, path] >> 6, beam.moves[turn, path] & 63
        if choice >= 0:
            first -= 1
            beam.chosen[first] = choice
    return first
