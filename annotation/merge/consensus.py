"""The consensus method: average-link clustering of weighted votes.

Closure joins two entities if any one link between them passes. Here they join only if the
mean score of all the links between them does, so one doubtful mention cannot fuse them.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from fractions import Fraction
from math import lcm

import numpy as np

from annotation.merge.links import Links
from annotation.merge.partitions import Integers, in_order, unite

CUT = Fraction(3, 10)

Label = tuple[int, int]  # An annotator, and one of their entities.


def cluster(links: Links, weights: Sequence[Fraction], cut: Fraction = CUT) -> Integers:
    """Each mention's entity, after joining the closest two while their mean reaches `cut`.

    Following nearest neighbours until two are each other's gives the same entities as always
    joining the closest two of all, without ranking every pair.
    """
    clusters = _Clusters(links, weights, cut)
    clusters.join_twins()
    for start in range(links.classes):
        path = [start] if start in clusters.sizes else []
        while path:
            nearest = clusters.nearest(path[-1])
            if nearest is None:
                clusters.close(path.pop())
            elif path[-2:-1] == [nearest]:
                first, second = sorted((path.pop(), path.pop()))
                clusters.join(first, second)
                path = path or [first]
            else:
                path.append(nearest)
    firsts, seconds = np.array(clusters.joins, dtype=np.int64).reshape(-1, 2).T
    return in_order(unite(np.arange(links.classes), firsts, seconds)[links.class_of])


class _Clusters:
    """The clusters that may still grow, each named by its earliest class."""

    def __init__(self, links: Links, weights: Sequence[Fraction], cut: Fraction) -> None:
        scale = lcm(*(weight.denominator for weight in weights))
        self.weights = [int(weight * scale) for weight in weights]
        self.cut = cut * sum(self.weights)
        self.joins: list[tuple[int, int]] = []
        self.sizes: dict[int, int] = dict(enumerate(links.class_sizes.tolist()))
        self.labels: dict[int, set[Label]] = {}
        self.members: defaultdict[Label, Counter[int]] = defaultdict(Counter)
        for name, labels in enumerate(links.labels.T.tolist()):
            self.labels[name] = set(enumerate(labels))
            for label in self.labels[name]:
                self.members[label][name] = self.sizes[name]

    def join_twins(self) -> None:
        """Classes that differ only where somebody left them alone can have nobody closer.

        A long chain has many, and looking for each one's neighbour would take quadratic time.
        """
        twins = defaultdict(list)
        for name, labels in self.labels.items():
            twins[frozenset(each for each in labels if len(self.members[each]) > 1)].append(name)
        for shared, (first, *others) in twins.items():
            if sum(self.weights[annotator] for annotator, _ in shared) >= self.cut:
                for other in others:
                    self.join(first, other)

    def nearest(self, name: int) -> int | None:
        """The cluster with the highest mean that reaches the cut. A tie goes to the earliest."""
        votes: defaultdict[int, int] = defaultdict(int)
        for label in list(self.labels[name]):
            members = self.members[label]
            if len(members) == 1:  # Nobody else has it, or ever will.
                self.labels[name].remove(label)
                continue
            weight = self.weights[label[0]] * members[name]
            for other, count in members.items():
                votes[other] += weight * count
        votes.pop(name, None)
        nearest = None
        best_votes, best_size = self.cut.numerator * self.sizes[name], self.cut.denominator
        for other, total in votes.items():
            lead = total * best_size - best_votes * self.sizes[other]
            if lead > 0 or (lead == 0 and (nearest is None or other < nearest)):
                nearest, best_votes, best_size = other, total, self.sizes[other]
        return nearest

    def join(self, first: int, second: int) -> None:
        self.joins.append((first, second))
        self.sizes[first] += self.sizes.pop(second)
        for label in self.labels.pop(second):
            self.members[label][first] += self.members[label].pop(second)
            self.labels[first].add(label)

    def close(self, name: int) -> None:
        """Joining others only averages their means, so none will ever reach this one."""
        del self.sizes[name]
        for label in self.labels.pop(name):
            del self.members[label][name]
