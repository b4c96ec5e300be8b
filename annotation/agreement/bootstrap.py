"""How far a corpus figure would move with another sample of documents."""

from collections.abc import Callable, Iterable, Mapping, Sequence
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
        self._resamples: list[Counted] = []
        if len(documents) > 1:
            # Sorted, so that the order of the documents changes nothing.
            table = np.array(sorted(map(list, documents)), dtype=np.float64)
            # NumPy promises that this generator's numbers stay the same in every version.
            random = np.random.RandomState(_SEED)
            for _ in range(RESAMPLES):
                drawn = random.randint(len(table), size=len(table))
                times = np.bincount(drawn, minlength=len(table)).astype(np.float64)
                self._resamples.append(kind.from_json(np.einsum("d,dc", times, table).tolist()))

    def estimate(self, figure: Callable[[Counted], float | None]) -> Estimate:
        return _estimate(figure(self.total), map(figure, self._resamples))

    def estimates(
        self, figures: Callable[[Counted], Mapping[str, float | None]]
    ) -> dict[str, Estimate]:
        resampled = list(map(figures, self._resamples))
        return {
            name: _estimate(value, (each[name] for each in resampled))
            for name, value in figures(self.total).items()
        }


def _estimate(value: float | None, resampled: Iterable[float | None]) -> Estimate:
    defined = [each for each in resampled if each is not None]
    return Estimate(value, *(np.percentile(defined, [2.5, 97.5]).tolist() if defined else ()))
