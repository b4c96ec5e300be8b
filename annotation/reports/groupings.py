"""How the annotators grouped one mention, and how two of them differ."""

from collections.abc import Sequence
from typing import NamedTuple

from annotation.core.layer import Entity, Layer
from annotation.core.mention import Mention, text_order


class Companion(NamedTuple):
    """A mention that somebody, or the merge, put with the chosen one."""

    mention: Mention
    voters: list[bool]  # By annotator.
    is_merged: bool
    is_scored: bool  # Its link is one of those that the chosen mention's score sums.


def entity_with(layer: Layer, mention: Mention) -> Entity:
    return next((entity for entity in layer.entities if mention in entity), ())


def companions(
    mention: Mention, merged: Layer, layers: Sequence[Layer], reading: str
) -> list[Companion]:
    """In text order, with the chosen mention among them."""
    entity = set(entity_with(merged, mention))
    groups = [set(entity_with(layer, mention)) for layer in layers]

    def is_scored(other: Mention) -> bool:
        is_earlier = text_order(other) < text_order(mention)
        return other in entity and other != mention and (is_earlier or reading == "others")

    return [
        Companion(other, [other in group for group in groups], other in entity, is_scored(other))
        for other in sorted(entity.union(*groups), key=text_order)
    ]


class Surplus(NamedTuple):
    """What one annotator has and another lacks (Mitkov et al. 2000, section 6.2).

    Each mention of a chain comes with whether the other's closest entity has it too.
    """

    chains: list[list[tuple[Mention, bool]]]
    mentions: list[Mention]


def surplus(layer: Layer, other: Layer) -> Surplus:
    theirs, entity_of = set(other.entities), other.entity_of
    chains = []
    for entity in layer.entities:
        if len(entity) > 1 and entity not in theirs:
            numbers = [entity_of.get(mention) for mention in entity]
            found = dict.fromkeys(number for number in numbers if number is not None)
            closest = max(found, key=numbers.count, default=-1)
            chains.append([(each, entity_of.get(each) == closest) for each in entity])
    return Surplus(chains, [mention for mention in layer.mentions if mention not in entity_of])
