"""Krippendorff's alpha for coreference, with MASI and with Passonneau's distance.

An item is a mention, and its label is the set of the other mentions in its entity. A mention
that someone did not mark is a singleton for them. Empty against non-empty is at distance 1.

No label is ever built. Labels with nothing in common are at distance 1, so only chains that
share a mention need a look, and the three numbers of their overlap decide every distance
between their labels. Labels of different documents are alike only when both are empty.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations

from annotation.agreement.counts import Counts
from annotation.agreement.overlap import Overlap, Partition
from annotation.agreement.partial import comparable
from annotation.core.layer import Layer

Shape = tuple[int, int, int]  # Of two chains: the mentions that they share, and their sizes.


@dataclass(frozen=True, slots=True)
class Likeness(Counts):
    """Sums of 1 − distance over ordered pairs of labels."""

    within_items: float = 0  # Each pair is divided by the number of annotators less one.
    between_chains: float = 0  # Over all pairs of non-empty labels.


@dataclass(frozen=True, slots=True)
class Alpha(Counts):
    labels: int = 0
    empty_labels: int = 0
    masi_likeness: Likeness = Likeness()
    passonneau_likeness: Likeness = Likeness()

    @classmethod
    def of(cls, partitions: Sequence[Partition], overlaps: Iterable[Overlap]) -> "Alpha":
        """For one document, given the overlap of each two of its partitions."""
        if len(partitions) < 2:
            return cls()
        items = len(set().union(*(partition.entity_of for partition in partitions)))
        across: Counter[Shape] = Counter()
        both_empty = 0
        for overlap in overlaps:
            both_empty += items - overlap.key.linked_mentions - overlap.response.linked_mentions
            for shape, count in overlap.shapes.items():
                if shape[1] > 1 and shape[2] > 1:
                    both_empty += shape[0] * count
                    across[shape] += 2 * count
        # Each chain is also compared with itself, but no label with itself.
        own = Counter((n, n, n) for partition in partitions for n in partition.sizes if n > 1)
        likenesses = (
            Likeness((same + 2 * both_empty) / (len(partitions) - 1), every + own_every - own_same)
            for (same, every), (own_same, own_every) in zip(_sum(across), _sum(own), strict=True)
        )
        labels = items * len(partitions)
        linked = sum(partition.linked_mentions for partition in partitions)
        return cls(labels, labels - linked, *likenesses)

    @property
    def masi(self) -> float | None:
        return self._value(self.masi_likeness)

    @property
    def passonneau(self) -> float | None:
        return self._value(self.passonneau_likeness)

    def summary(self) -> dict[str, float | None]:
        return {"masi": self.masi, "passonneau": self.passonneau}

    def _value(self, likeness: Likeness) -> float | None:
        pairs = self.labels * (self.labels - 1)
        expected = pairs - self.empty_labels * (self.empty_labels - 1) - likeness.between_chains
        if expected <= 0:
            return None
        return 1 - (self.labels - likeness.within_items) * (self.labels - 1) / expected


def alpha_of(layers: Sequence[Layer]) -> Alpha:
    partitions = [Partition(layer.entities) for layer in comparable(layers)]
    return Alpha.of(partitions, (Overlap(*pair) for pair in combinations(partitions, 2)))


def _sum(shapes: Mapping[Shape, int]) -> list[tuple[float, float]]:
    masi_same = masi_every = passonneau_same = passonneau_every = 0.0
    for shape, count in shapes.items():
        masi, passonneau = _between(*shape)
        masi_same += count * masi[0]
        masi_every += count * masi[1]
        passonneau_same += count * passonneau[0]
        passonneau_every += count * passonneau[1]
    return [(masi_same, masi_every), (passonneau_same, passonneau_every)]


@lru_cache(maxsize=4096)
def _between(shared: int, first: int, second: int) -> list[tuple[float, float]]:
    """For two chains of these sizes, by distance: likeness on the same items, and on any two."""
    # Taking a shared mention out of either chain takes it out of what the labels have in common.
    cases = [
        (shared, shared - 1),
        (shared * (shared - 1), shared - 2),
        (shared * (first + second - 2 * shared), shared - 1),
        ((first - shared) * (second - shared), shared),
    ]
    sums = [
        [pairs * value for value in _likeness(common, first - 1, second - 1)]
        for pairs, common in cases
    ]
    return [(column[0], sum(column)) for column in zip(*sums, strict=True)]


def _likeness(common: int, first: int, second: int) -> tuple[float, float]:
    """1 − distance for two non-empty labels of these sizes: MASI's, then Passonneau's."""
    if common <= 0 or common > min(first, second):
        return 0.0, 0.0
    weight = (1 + (common == first) + (common == second)) / 3
    return weight * common / (first + second - common), weight
