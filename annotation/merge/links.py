"""Counting and closing links without listing them: a chain of 1,000 has half a million.

Mentions that every annotator put together form one class, and only classes are visited.
There are two exact ways to visit them, and each call takes the cheaper:

- by panels: group the classes by what a set of annotators said. This is linear in the
  mentions, but the number of sets doubles with each annotator.
- by pairs: count the votes of each two classes that someone linked. This suits any number of
  annotators, but is quadratic in the classes of a chain.
"""

from collections.abc import Iterator
from functools import cached_property, reduce
from itertools import pairwise
from math import comb
from operator import add
from typing import NamedTuple

import numpy as np
import scipy

from annotation.merge.partitions import Integers, in_order, intersect, leaders, sizes, unite

# Sorting one class into its panel's groups costs about as much as visiting this many pairs.
_PAIRS_PER_SORT = 10
# A panel's fixed cost, in classes sorted.
_PANEL_OVERHEAD = 500
_FEW_CLASSES = 150  # Comparing them all takes less time than setting up a sparse product.
_PAIRS_IN_MEMORY = 4_000_000


class _Panel(NamedTuple):
    """Some annotators, the classes that they all link to another, and the groups these form."""

    annotators: list[int]
    members: Integers
    groups: Integers


class Links:
    """The links in `labels`, which has a row for each annotator and a column for each mention."""

    def __init__(self, labels: Integers) -> None:
        self.class_of = in_order(reduce(intersect, labels))
        self.class_sizes = np.bincount(self.class_of)
        self.labels = np.empty((len(labels), len(self.class_sizes)), dtype=np.int64)
        self.labels[:, self.class_of] = labels
        self.annotators, self.classes = self.labels.shape

    @cached_property
    def tally(self) -> Integers:
        """`tally[a, v]` is how many of annotator `a`'s links have `v` votes in all."""
        by_panels = self._panels_are_cheaper(2**self.annotators)
        tally = self._tally_by_panels() if by_panels else self._tally_by_pairs()
        tally[:, -1] += self.class_sizes @ (self.class_sizes - 1) // 2
        return tally

    def by_votes(self) -> dict[int, int]:
        """How many links have one vote, two votes, and so on up to all."""
        totals = self.tally.sum(axis=0).tolist()
        return {votes: totals[votes] // votes for votes in range(1, self.annotators + 1)}

    def closure(self, votes: int) -> Integers:
        """Each mention's entity, when the links with at least `votes` are followed."""
        entities = np.arange(self.classes)
        if self._panels_are_cheaper(comb(self.annotators + 1, votes)):
            for panel, members, groups in self._panels(smallest=votes, largest=votes):
                if len(panel) == votes:
                    entities = unite(entities, members, members[leaders(groups)])
        else:
            for first, second, counts in self.pairs():
                entities = unite(entities, first[counts >= votes], second[counts >= votes])
        return in_order(entities[self.class_of])

    def pairs(self) -> Iterator[tuple[Integers, Integers, Integers]]:
        """In blocks: each two classes that someone linked, the earlier first, and their votes."""
        if self.classes <= _FEW_CLASSES:
            votes = np.triu((self.labels[:, :, None] == self.labels[:, None, :]).sum(axis=0), 1)
            first, second = np.nonzero(votes)
            yield first, second, votes[first, second]
            return
        width = self.labels.max(initial=0) + 1
        columns = (self.labels.T + np.arange(self.annotators) * width).ravel()
        rows = np.arange(self.classes + 1) * self.annotators
        membership = scipy.sparse.csr_array(
            (np.ones_like(columns), columns, rows), shape=(self.classes, self.annotators * width)
        )
        members = membership.T.tocsr()
        # As few blocks as memory allows, since each one costs a pass over all the classes.
        _, starts = np.unique(np.cumsum(self._partners) // _PAIRS_IN_MEMORY, return_index=True)
        for start, stop in pairwise([*starts.tolist(), self.classes]):
            block = (membership[start:stop] @ members).tocoo()
            first, second = block.row.astype(np.int64) + start, block.col.astype(np.int64)
            forward = first < second
            yield first[forward], second[forward], block.data[forward]

    @cached_property
    def _partners(self) -> Integers:
        return reduce(add, map(sizes, self.labels))

    def _panels_are_cheaper(self, panels: int) -> bool:
        cost = panels * (self.classes + _PANEL_OVERHEAD) * _PAIRS_PER_SORT
        return cost < int(self._partners.sum())

    def _panels(self, *, smallest: int, largest: int) -> Iterator[_Panel]:
        """The sets of up to `largest` annotators that can still grow to `smallest`."""

        def extend(panel: _Panel) -> Iterator[_Panel]:
            size = len(panel.annotators) + 1
            start = max(panel.annotators, default=-1) + 1
            for annotator in range(start, self.annotators - max(0, smallest - size)):
                groups = intersect(panel.groups, self.labels[annotator, panel.members])
                linked = sizes(groups) > 1
                if linked.any():
                    larger = _Panel(
                        [*panel.annotators, annotator], panel.members[linked], groups[linked]
                    )
                    yield larger
                    if size < largest:
                        yield from extend(larger)

        return extend(_Panel([], np.arange(self.classes), np.zeros(self.classes, dtype=np.int64)))

    def _tally_by_panels(self) -> Integers:
        tally = np.zeros((self.annotators, self.annotators + 1), dtype=np.int64)
        for panel, members, groups in self._panels(smallest=1, largest=self.annotators):
            weights = self.class_sizes[members]
            totals = np.bincount(groups, weights).astype(np.int64)
            tally[panel, len(panel)] += (totals @ totals - weights @ weights) // 2
        # A link was also counted by every smaller panel of its voters.
        for votes in range(self.annotators, 1, -1):
            for size in range(1, votes):
                tally[:, size] -= comb(votes - 1, size - 1) * tally[:, votes]
        return tally

    def _tally_by_pairs(self) -> Integers:
        tally = np.zeros((self.annotators, self.annotators + 1), dtype=np.int64)
        for first, second, votes in self.pairs():
            links = self.class_sizes[first] * self.class_sizes[second]
            for counts, labels in zip(tally, self.labels, strict=True):
                np.add.at(counts, votes, links * (labels[first] == labels[second]))
        return tally
