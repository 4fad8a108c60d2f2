"""Chooses among the matches by a beam search along the reference, breaking ties as the jar does."""

from typing import NamedTuple

import numpy as np
from numba import int64

from storyjury.engine.metrics.matching.meteor.compiling import step
from storyjury.engine.metrics.matching.meteor.index import Numbers
from storyjury.engine.metrics.matching.meteor.matches import Matches, is_certain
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
    used: Integers  # [row, block, path]: as bits, the candidate's words that it has matched.
    moves: Numbers  # [turn, path]: how each path was made.
    waiting: Integers  # [rank or move, child]: children that are yet to be offered a place.
    chosen: Integers  # The best path's matches, from left to right.

    @classmethod
    def room_for(cls, longest: int) -> "Beam":
        ranks, chunk_ends, covered, waiting = np.empty((4, 2, WIDTH), np.int64)
        used = np.empty((2, longest // 64 + 2, WIDTH), np.int64)
        moves = np.empty((longest, WIDTH), np.int32)
        return cls(ranks, chunk_ends, covered, used, moves, waiting, np.empty(longest, np.int64))


@step
def search(matches: Matches, words: int, candidate_words: int, beam: Beam) -> int:
    """The numbers of the chosen matches are left in `beam.chosen`, from the returned place on."""
    blocks = candidate_words // 64 + 1
    beam.ranks[0, 0], beam.chunk_ends[0, 0], beam.covered[0, 0] = _FIRST_RANK, _CLOSED, 0
    for block in range(blocks):
        beam.used[0, block, 0] = 0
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
    first, stop = matches.starts[position], matches.starts[position + 1]
    gain = _WEIGHT * _heaviest(matches, first, stop)
    size: int = int64(0)
    waiting = 0
    for path in range(paths):
        rank, chunk_end = beam.ranks[row, path], beam.chunk_ends[row, path]
        if size == WIDTH and rank - gain >= ranks[WIDTH - 1]:
            break  # No child of this path or a later one can get in.
        move = 64 * _PASS + path
        if position >= beam.covered[row, path]:
            closing = _CHUNK if chunk_end != _CLOSED else 0
            for number in range(first, stop):
                match = matches.listed[number]
                if _is_free(match, beam.used[row], path):
                    child = rank - _WEIGHT * match.weight
                    child += closing if match.candidate_start != chunk_end else 0
                    size = _offer(ranks, moves, size, child, 64 * number + path)
                    # The jar adds a match's distance to the children after it, not to its own.
                    rank = min(rank + abs(position - match.candidate_start), rank | _FARTHEST)
            if certain:
                continue
            rank, move = rank + closing, 64 * _SKIP + path
        if gain:  # Few that forgo it will stay, so they go in last and are not moved about.
            beam.waiting[0, waiting], beam.waiting[1, waiting] = rank, move
            waiting += 1
        else:
            size = _offer(ranks, moves, size, rank, move)
    for child in range(waiting):
        size = _offer_late(ranks, moves, size, beam.waiting[0, child], beam.waiting[1, child])
    return size


@step
def _heaviest(matches: Matches, first: int, stop: int) -> int:
    weight = 0
    for number in range(first, stop):
        weight = max(weight, matches.listed[number].weight)
    return weight


@step
def _candidate_bits(match: np.record) -> tuple[int, int, int]:
    """The block where its words start, and their bits in that block and in the next."""
    bits, shift = (1 << match.candidate_length) - 1, match.candidate_start & 63
    return match.candidate_start >> 6, bits << shift, bits >> 1 >> (63 - shift)


@step
def _is_free(match: np.record, used: Integers, path: int) -> bool:
    block, bits, more_bits = _candidate_bits(match)
    return not (used[block, path] & bits | used[block + 1, path] & more_bits)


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
def _offer_late(ranks: Integers, moves: Numbers, size: int, rank: int, move: int) -> int:
    """As if in its turn: it goes before its equals from later paths."""
    place = size
    while place > 0 and ranks[place - 1] + (moves[place - 1] & 63 > move & 63) > rank:
        if place < WIDTH:
            ranks[place], moves[place] = ranks[place - 1], moves[place - 1]
        place -= 1
    if place < WIDTH:
        ranks[place], moves[place] = rank, move
    return min(size + 1, WIDTH)


@step
def _make_children(matches: Matches, beam: Beam, turn: int, paths: int, blocks: int) -> None:
    """Only the children that survived are built."""
    old, new, moves = turn & 1, 1 - (turn & 1), beam.moves[turn]
    for block in range(blocks):
        for path in range(paths):
            beam.used[new, block, path] = beam.used[old, block, moves[path] & 63]
    for path in range(paths):
        choice, parent = moves[path] >> 6, moves[path] & 63
        beam.covered[new, path] = beam.covered[old, parent]
        beam.chunk_ends[new, path] = beam.chunk_ends[old, parent] if choice == _PASS else _CLOSED
        if choice >= 0:
            match = matches.listed[choice]
            beam.covered[new, path] = match.start + match.length
            beam.chunk_ends[new, path] = match.candidate_start + match.candidate_length
            block, bits, more_bits = _candidate_bits(match)
            beam.used[new, block, path] |= bits
            beam.used[new, block + 1, path] |= more_bits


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
