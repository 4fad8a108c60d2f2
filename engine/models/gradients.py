"""The two hand-written gradients. Both only avoid work that autograd would repeat.

Tests compare them with autograd on the plain models in `benchmarks/plain.py`.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import torch
from torch import Tensor
from torch.autograd import Function
from torch.nn.functional import embedding, linear

_SHORT_BLOCK_ROWS = 64


def chosen_log_probs(
    outputs: Tensor, weight: Tensor, bias: Tensor, words: Tensor, distributions: Sequence[Tensor]
) -> Tensor:
    """`log_softmax(linear(outputs, weight, bias))[words]`, from softmaxes already computed.

    `distributions` are those softmaxes in consecutive blocks of rows. Words banned before the
    softmax have probability 0 in them, so the gradient is that of the distribution sampled.
    """
    log_probs: Tensor = _ChosenLogProbs.apply(outputs, weight, bias, words, distributions)
    return log_probs


class _ChosenLogProbs(Function):
    @staticmethod
    def forward(ctx: Any, *inputs: Any) -> Tensor:
        outputs, weight, _, words, ctx.distributions = inputs
        ctx.save_for_backward(outputs, weight, words)
        blocks = words[:, None].split([len(block) for block in ctx.distributions])
        chosen = torch.cat([p.gather(1, w) for p, w in zip(ctx.distributions, blocks, strict=True)])
        return chosen[:, 0].clamp_min(torch.finfo(chosen.dtype).tiny).log()

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        # The logits' gradient is (one_hot - p) * upstream. Its two terms are multiplied out
        # apart, so that no (tokens, vocabulary) tensor is written.
        (upstream,) = gradients
        outputs, weight, words = ctx.saved_tensors
        scaled = outputs * upstream[:, None]
        to_outputs = weight[words]
        to_weight = torch.zeros_like(weight).index_add_(0, words, scaled)
        to_bias = weight.new_zeros(len(weight)).index_add_(0, words, upstream)
        narrow_weight, rows = weight.to(outputs.dtype), slice(0, 0)
        for p in _with_short_blocks_joined(ctx.distributions):
            rows = slice(rows.stop, rows.stop + len(p))
            to_bias.addmv_(p.T, upstream[rows], alpha=-1)
            if outputs.dtype == weight.dtype:
                to_outputs[rows].addmm_(p, weight, alpha=-1)
                to_weight.addmm_(p.T, scaled[rows], alpha=-1)
            else:  # Under autocast: products in bf16, sums in float32.
                p = p.to(outputs.dtype)
                to_outputs[rows] -= p @ narrow_weight
                to_weight -= p.T @ scaled[rows].to(outputs.dtype)
        return to_outputs * upstream[:, None], to_weight, to_bias, None, None


def _with_short_blocks_joined(blocks: Sequence[Tensor]) -> Iterator[Tensor]:
    """A product with a few rows costs nearly as much as one with many: both read every weight."""
    for short, run in groupby(blocks, lambda block: len(block) < _SHORT_BLOCK_ROWS):
        alike = list(run)
        yield from [torch.cat(alike)] if short else alike


def project_words(words: Tensor, table: Tensor, *matrices: Tensor) -> Tensor:
    vectors = embedding(words, table)
    for matrix in matrices:
        vectors = linear(vectors, matrix)
    return vectors


class WordCache:
    """`project_words` for one training step, forward and backward once per distinct word."""

    def __init__(self, table: Tensor, *matrices: Tensor) -> None:
        self._weights = (table, *matrices)
        self._known = torch.zeros(len(table), dtype=torch.bool)
        self._values = table.new_empty(len(table), len(matrices[-1]))
        self._notes: list[tuple[Tensor, Tensor]] = []
        self._anchor = _SettleNotes.apply(self._notes, *self._weights)

    def __call__(self, words: Tensor) -> Tensor:
        with torch.no_grad():
            if len(new := words[~self._known[words]].unique()):
                self._values[new] = project_words(new, *self._weights).to(self._values.dtype)
                self._known[new] = True
        values: Tensor = _NoteGradient.apply(self._anchor, self._notes, words, self._values)
        return values


class _NoteGradient(Function):
    """Looks words up. Its gradient is only noted; the anchor makes `_SettleNotes` run last."""

    @staticmethod
    def forward(ctx: Any, *inputs: Any) -> Any:
        _, ctx.notes, ctx.words, values = inputs
        return values.index_select(0, ctx.words)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        ctx.notes.append((ctx.words, gradients[0]))
        return gradients[0].new_zeros(()), None, None, None


class _SettleNotes(Function):
    @staticmethod
    def forward(ctx: Any, *inputs: Any) -> Any:
        ctx.notes, *weights = inputs
        ctx.save_for_backward(*weights)
        return weights[0].new_zeros(())

    @staticmethod
    def backward(ctx: Any, *_: Tensor) -> tuple[Tensor | None, ...]:
        weights = [weight.detach().requires_grad_() for weight in ctx.saved_tensors]
        distinct = torch.cat([words for words, _ in ctx.notes]).unique()
        summed = weights[0].new_zeros(len(distinct), len(weights[-1]))
        while ctx.notes:
            words, gradient = ctx.notes.pop()
            summed.index_add_(0, torch.searchsorted(distinct, words.contiguous()), gradient)
        with torch.enable_grad():
            return None, *torch.autograd.grad(project_words(distinct, *weights), weights, summed)
