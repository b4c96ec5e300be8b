"""Where the closure has fused two chains that the annotators mostly kept apart.

A *part* is what the links of a majority hold together, and a kept link with fewer votes is *weak*.
Two parts of two or more mentions are *fused* when all that joins them is the weak links of one
or two mentions, and those are at most half of the links that the closure implies between them.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from itertools import combinations
from typing import NamedTuple

import numpy as np

from annotation.core.layer import Entity
from annotation.core.mention import Mention, text_order
from annotation.merge.partitions import Integers
from annotation.merge.votes import Votes

_MAX_BRIDGES = 2

# `contacts[p][q]` holds the mentions of part p that have a weak link into part q.
Contacts = Mapping[int, Mapping[int, Collection[Mention]]]


class Fusion(NamedTuple):
    """`links` has, for each bridging mention, its nearest weak link into each chain."""

    first: Entity
    second: Entity
    links: list[tuple[Mention, Mention]]


def find_fusions(votes: Votes, needed: int) -> list[Fusion]:
    """In the closure of the links that have `needed` votes."""
    majority = max(votes.annotators // 2 + 1, needed + 1)
    if majority > votes.annotators:
        return []
    part_of = votes.links.closure(majority)
    parts = votes.group(part_of)
    contacts = _contacts(votes, part_of, needed)

    def links(bridges: Collection[Mention], others: Collection[Mention]) -> Iterator[list[Mention]]:
        for bridge in sorted(bridges, key=text_order):
            nearest = sorted(others, key=lambda other: (abs(other.start - bridge.start), other))
            linked = next(each for each in nearest if len(votes.voters(bridge, each)) >= needed)
            yield sorted((bridge, linked), key=text_order)

    fusions = []
    for first, second, crossings in _bottlenecks(parts, contacts):
        shown = [(a, b) for p, q in crossings for a, b in links(contacts[p][q], contacts[q][p])]
        fusions.append(Fusion(parts[first], parts[second], shown))
    return fusions


def _contacts(votes: Votes, part_of: Integers, needed: int) -> Contacts:
    links = votes.links
    classes = votes.group(links.class_of)
    part_of_class = np.empty(links.classes, dtype=np.int64)
    part_of_class[links.class_of] = part_of
    contacts: dict[int, dict[int, set[Mention]]] = defaultdict(lambda: defaultdict(set))
    for first, second, counts in links.pairs():
        weak = (counts >= needed) & (part_of_class[first] != part_of_class[second])
        for near, far in ((first[weak], second[weak]), (second[weak], first[weak])):
            for member, other in set(zip(near.tolist(), part_of_class[far].tolist(), strict=True)):
                contacts[int(part_of_class[member])][other].update(classes[member])
    return contacts


def _bottlenecks(
    parts: tuple[Entity, ...], contacts: Contacts
) -> Iterator[tuple[int, int, list[tuple[int, int]]]]:
    """Two fused parts, and each step from the bridging mentions' part to another."""
    reported = set()
    for part in sorted(contacts):
        chains = sorted(other for other in contacts[part] if len(parts[other]) > 1)
        # One or two members of a chain lead into another chain.
        for other in chains:
            bridges = len(contacts[part][other])
            implied = len(parts[part]) * len(parts[other])
            is_narrow = 2 * bridges * len(contacts[other][part]) <= implied
            is_candidate = len(parts[part]) > 1 and bridges <= _MAX_BRIDGES and is_narrow
            if is_candidate and (other, part) not in reported:
                steps = [(part, other)]
                if not _connected(contacts, part, other, without=steps):
                    reported.add((part, other))
                    yield min(part, other), max(part, other), steps
        # One or two mentions stand between two chains, and belong to neither.
        if len(parts[part]) <= _MAX_BRIDGES:
            for first, second in combinations(chains, 2):
                steps = [(part, first), (part, second)]
                if not _connected(contacts, first, second, without=steps):
                    yield first, second, steps


def _connected(contacts: Contacts, start: int, goal: int, without: list[tuple[int, int]]) -> bool:
    seen, frontier = {start}, [start]
    while frontier:
        part = frontier.pop()
        for other in contacts[part]:
            if other not in seen and (part, other) not in without and (other, part) not in without:
                seen.add(other)
                frontier.append(other)
    return goal in seen
