"""Runs a decoder over known sentences, with no work spent on padding."""

from dataclasses import dataclass, field

import torch
from torch import Tensor

from storyjury.engine.data.vocabulary import END
from storyjury.engine.models.choice import draw_words
from storyjury.engine.models.decoder import Decoder, State, WordGates, to_distribution
from storyjury.engine.models.layout import Sentences

_TOKENS_PER_BLOCK = 512


@dataclass
class Teacher:
    """Feeds sentences to a decoder, and keeps what their likelihood needs.

    With `sampling`, that share of inputs is drawn from the decoder's own last distribution.
    """

    decoder: Decoder
    gates: WordGates
    sentences: Sentences
    sampling: float = 0.0
    draws: Tensor | None = None  # (rows, tokens, 2): which word, and whether to use it
    _memories: list[Tensor] = field(default_factory=list)
    _targets: list[Tensor] = field(default_factory=list)
    _outputs: list[Tensor] = field(default_factory=list)
    _distributions: list[Tensor] = field(default_factory=list)

    def __call__(self, rows: slice, state: State) -> Tensor:
        """Read the sentences of `rows` from `state`, and return the memory after each."""
        words, lengths = self.sentences.take(rows)
        # Longest first, so that the sentences still running are always a prefix.
        order = lengths.argsort(descending=True, stable=True)
        running = (lengths[:, None] > torch.arange(int(lengths.max()))).sum(0)
        ends = (running.cumsum(0) - running)[lengths - 1] + order.argsort()
        order = order.to(words.device)
        words, state = words[order], state.take(order)
        draws = self.draws[rows][order] if self.sampling and self.draws is not None else None
        previous = torch.full_like(words[:, 0], END)
        memories = []
        for position, count in enumerate(running.tolist()):
            state = self.decoder.step(self.gates(previous[:count]), state.take(slice(count)))
            previous = words[:count, position]
            memories.append(state.memory)
            self._targets.append(previous)
            if draws is not None:
                which, whether = draws[:count, position].unbind(1)
                previous = self._own_words(state, which).where(whether < self.sampling, previous)
        self._memories.append(torch.cat(memories))
        return self._memories[-1].index_select(0, ends.to(words.device))

    def _own_words(self, state: State, draws: Tensor) -> Tensor:
        self._outputs.append(self.decoder.output(state.memory))
        self._distributions.append(to_distribution(self.decoder.logits(self._outputs[-1])))
        return draw_words(self._distributions[-1], draws)

    def log_likelihood(self) -> Tensor:
        """The summed log-probability of every token read so far."""
        if self._outputs:
            outputs, distributions = torch.cat(self._outputs), self._distributions
        else:
            outputs = self.decoder.output(torch.cat(self._memories))
            blocks = outputs.split(_TOKENS_PER_BLOCK)
            distributions = [to_distribution(self.decoder.logits(block)) for block in blocks]
        return self.decoder.log_probs(outputs, torch.cat(self._targets), distributions).sum()
