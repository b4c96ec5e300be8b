"""How far a corpus figure would move with another sample of documents."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from hashlib import blake2b
from typing import Generic, NamedTuple

import numpy as np

from annotation.agreement.counts import Counted, add_json

RESAMPLES = 1000
_SEED = 2012


class Estimate(NamedTuple):
    """A figure and its 95% interval. One document alone gives no interval."""

    value: float | None
    low: float | None = None
    high: float | None = None


class Bootstrap(Generic[Counted]):
    """The totals of seeded resamples of the documents, given each one's counts as JSON."""

    def __init__(self, kind: type[Counted], documents: Sequence[Sequence[float]]) -> None:
        self.total = kind.from_json(add_json(documents)) if documents else kind()
        # A few documents have few distinct resamples, and each is worked out once.
        self._repeats: Counter[bytes] = Counter()
        self._resamples: list[Counted] = []
        if len(documents) < 2:
            return
        # Sorted, so that the order of the documents changes nothing.
        table = np.array(sorted(map(list, documents)), dtype=np.float64)
        # NumPy promises that this generator's numbers stay the same in every version.
        random = np.random.RandomState(_SEED)
        for _ in range(RESAMPLES):
            times = np.bincount(random.randint(len(table), size=len(table)), minlength=len(table))
            digest = blake2b(times.tobytes()).digest()
            if digest not in self._repeats:
                totals = np.einsum("d,dc", times.astype(np.float64), table)
                self._resamples.append(kind.from_json(totals.tolist()))
            self._repeats[digest] += 1

    def estimate(self, figure: Callable[[Counted], float | None]) -> Estimate:
        return self._estimate(figure(self.total), map(figure, self._resamples))

    def estimates(
        self, figures: Callable[[Counted], Mapping[str, float | None]]
    ) -> dict[str, Estimate]:
        resampled = list(map(figures, self._resamples))
        return {
            name: self._estimate(value, (each[name] for each in resampled))
            for name, value in figures(self.total).items()
        }

    def _estimate(self, value: float | None, resampled: Iterable[float | None]) -> Estimate:
        values = np.repeat(np.array(list(resampled), dtype=float), list(self._repeats.values()))
        defined = values[~np.isnan(values)]
        if not len(defined):
            return Estimate(value)
        return Estimate(value, *np.percentile(defined, [2.5, 97.5]).tolist())
