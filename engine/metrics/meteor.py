"""METEOR 1.5 (Denkowski and Lavie 2014). Its jar aligns the texts, in a process that is kept.

The last step, from counts of matches to a score, is done here, so that resampling needs no Java.
"""

import atexit
import os
import queue
import subprocess
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import numpy as np

from storyjury.engine.metrics.java import failed, java_command, packaged, timed_out
from storyjury.engine.metrics.ngrams import Floats, Tokens
from storyjury.engine.metrics.pairs import Pairs
from storyjury.engine.metrics.statistics import Statistics

ANSWER_SECONDS = 180.0
# The jar's counts: lengths, function words, four per stage, then chunks and matched words.
# Wherever there are two, the candidate's comes before the reference's.
_COLUMNS = 23
_CHUNKS = 20
_PAIRS_REMEMBERED = 50_000
_Progress = Callable[[int, int], None]


@dataclass(frozen=True, slots=True)
class Mode:
    flags: tuple[str, ...]
    alpha: float
    beta: float
    gamma: float
    delta: float
    stage_weights: tuple[float, ...]  # Exact, stem, synonym, paraphrase.

    def score(self, sums: Floats) -> Floats:
        stages = sums[:, 4:_CHUNKS].reshape(-1, 4, 4)
        matched = np.einsum("nsk,s->nk", stages, self.stage_weights)
        matched = self.delta * matched[:, :2] + (1 - self.delta) * matched[:, 2:]
        lengths = self.delta * (sums[:, :2] - sums[:, 2:4]) + (1 - self.delta) * sums[:, 2:4]
        with np.errstate(divide="ignore", invalid="ignore"):
            precision, recall = (matched / lengths).T
            mean = 1 / ((1 - self.alpha) / precision + self.alpha / recall)
            fragmentation = sums[:, _CHUNKS] / sums[:, _CHUNKS + 1 :].mean(axis=1)
        scores: Floats = np.nan_to_num(100 * mean * (1 - self.gamma * fragmentation**self.beta))
        return scores


MODES = {
    "hter": Mode(("-t", "hter"), 0.40, 1.50, 0.35, 0.55, (1.0, 0.2, 0.6, 0.8)),
    "norm": Mode(("-l", "en", "-norm"), 0.85, 0.20, 0.60, 0.75, (1.0, 0.6, 0.8, 0.6)),
}


def meteor(
    candidates: Sequence[Tokens],
    references: Sequence[Tokens],
    pairs: Pairs,
    mode: str,
    progress: _Progress | None = None,
) -> Statistics:
    """Each candidate's counts against the reference that suits it best."""
    texts = [_line(candidate) for candidate in candidates]
    others = {number: _line(references[number]) for number in set(pairs.reference.tolist())}
    numbers: dict[tuple[str, str], int] = {}
    asked = [
        numbers.setdefault((others[r], texts[c]), len(numbers))
        for c, r in zip(pairs.candidate.tolist(), pairs.reference.tolist(), strict=True)
    ]
    with meteor_process(mode) as process:
        rows = process.counts(list(numbers), progress)[asked]
    perfect = (rows[:, :2] == rows[:, _CHUNKS + 1 :]).all(axis=1) & (rows[:, _CHUNKS] == 1)
    rows[perfect, _CHUNKS] = 0
    return Statistics(rows[pairs.best(MODES[mode].score(rows))], MODES[mode].score)


def _line(tokens: Tokens) -> str:
    """Bars part the jar's fields, so those in a text travel as broken bars."""
    return " ".join(" ".join(tokens).split()).replace("|||", "\u00a6" * 3)


class _Process:
    def __init__(self, mode: Mode) -> None:
        jar = packaged("meteor/meteor-1.5.jar")
        memory = ("-Xms1500m", "-Xmn600m", "-Xmx2G", "-XX:+UseSerialGC")  # A quarter less CPU.
        command = java_command("METEOR", *memory, "-jar", jar, "-", "-", "-stdio", *mode.flags)
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        try:
            self._java = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=self._errors
            )
        except OSError as error:
            self._errors.close()
            raise failed("METEOR", str(error).encode()) from None
        self._answers: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._recent: dict[tuple[str, str], Floats] = {}
        threading.Thread(target=self._read, daemon=True).start()

    def counts(self, pairs: list[tuple[str, str]], progress: _Progress | None) -> Floats:
        """A row for each reference and candidate. Recent pairs are not aligned again."""
        if len(self._recent) > _PAIRS_REMEMBERED:
            self._recent.clear()
        new = [pair for pair in pairs if pair not in self._recent]
        answers = self.ask([" ||| ".join(("SCORE", *pair)) for pair in new], progress)
        try:
            rows = np.array([answer.split() for answer in answers], np.float64)
            self._recent.update(zip(new, rows.reshape(len(new), _COLUMNS), strict=True))
        except ValueError:
            raise failed("METEOR", b"it answered " + answers[0]) from None
        return np.array([self._recent[pair] for pair in pairs]).reshape(-1, _COLUMNS)

    def _read(self) -> None:
        assert self._java.stdout
        with self._java.stdout as lines:
            for line in lines:
                self._answers.put(line)
        self._answers.put(b"")

    def _write(self, lines: Sequence[str]) -> None:
        assert self._java.stdin
        with suppress(OSError, ValueError):  # The reader notices a process that has gone.
            self._java.stdin.writelines(f"{line}\n".encode(errors="replace") for line in lines)
            self._java.stdin.flush()

    def ask(self, lines: Sequence[str], progress: _Progress | None = None) -> list[bytes]:
        # Neither pipe is touched from this thread, so a stuck Java cannot block it.
        threading.Thread(target=self._write, args=(lines,), daemon=True).start()
        answers: list[bytes] = []
        while len(answers) < len(lines):
            try:
                answers.append(self._answers.get(timeout=ANSWER_SECONDS))
            except queue.Empty:
                raise timed_out("METEOR", ANSWER_SECONDS) from None
            if not answers[-1]:
                self._errors.seek(0)
                raise failed("METEOR", self._errors.read() or b"".join(answers))
            if progress and len(answers) % 100 == 0:
                progress(len(answers), len(lines))
        return answers

    def is_alive(self) -> bool:
        return self._java.poll() is None

    def stop(self) -> None:
        self._java.kill()
        self._java.wait()
        self._errors.close()


_running: dict[tuple[int, str], _Process] = {}  # By process id too: a fork must not share pipes.
_turn = threading.Lock()


@contextmanager
def meteor_process(mode: str) -> Iterator[_Process]:
    """The mode's Java process, for one thread at a time. It is started when first needed."""
    key = (os.getpid(), mode)
    with _turn:
        process = _running.pop(key, None)
        if process is None or not process.is_alive():
            process = _Process(MODES[mode])
        try:
            yield process
        except BaseException:
            process.stop()  # Its unread answers would be taken for the next caller's.
            raise
        _running[key] = process


@atexit.register
def stop_meteor() -> None:
    for key in [key for key in _running if key[0] == os.getpid()]:
        _running.pop(key).stop()
