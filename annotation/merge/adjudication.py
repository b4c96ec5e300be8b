"""A manager's decisions, laid over a merge without changing it.

Decisions name mentions rather than entities, so they still apply after a new merge. They regroup
mentions; the annotators' votes then grade the new entities, except where a degree was set.
"""

from collections.abc import Sequence
from dataclasses import replace
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from annotation.core.layer import Grade, Layer
from annotation.core.mention import Mention
from annotation.merge.grades import Grades
from annotation.merge.partitions import in_order
from annotation.merge.settings import CLEAR_THRESHOLD, MergeSettings, votes_needed
from annotation.merge.votes import Votes


class Action(StrEnum):
    MOVE = "move"  # The first mention goes to the entity of the second.
    JOIN = "join"  # The entities of the mentions become one.
    SPLIT = "split"  # The mentions leave their entities and form a new one.
    DEGREE = "degree"  # The mention gets this degree.


class Ruling(NamedTuple):
    action: Action
    mentions: Sequence[Mention]
    degree: int | None = None


def adjudicate(
    merged: Layer, rulings: Sequence[Ruling], layers: Sequence[Layer], settings: MergeSettings
) -> Layer:
    """`merged` is the merge of `layers`. Each mention ruled on gets the attribute `adjudicated`."""
    entity_of = merged.entity_of
    attributes = dict(merged.attributes)
    degrees = {}
    for number, (action, mentions, degree) in enumerate(rulings, start=len(merged.entities)):
        first, *others = mentions
        match action:
            case Action.MOVE:
                entity_of[first] = entity_of[others[0]]
            case Action.JOIN:
                joined = {entity_of[mention] for mention in mentions}
                entity_of |= {each: number for each, old in entity_of.items() if old in joined}
            case Action.SPLIT:
                entity_of |= dict.fromkeys(mentions, number)
            case Action.DEGREE if degree is not None:
                degrees[first] = degree
        for mention in [first] if action == Action.MOVE else mentions:
            attributes[mention] = {**attributes.get(mention, {}), "adjudicated": action.value}

    votes = Votes.of(layers).marked_by(votes_needed(settings.link_threshold, len(layers)))
    entities = in_order(np.array([entity_of[each] for each in votes.mentions], dtype=np.int64))
    inside = votes.within(entities)
    grades = dict(Grades(inside, entities, settings)[settings.reading])
    # A mention that has since become the first of its entity can have no degree.
    for mention in degrees.keys() & grades.keys():
        grades[mention] = Grade(degrees[mention], grades[mention].score)
    clear = inside.links.closure(votes_needed(CLEAR_THRESHOLD, len(layers)))
    return replace(
        merged,
        entities=votes.group(entities),
        clear_entities=votes.group(clear),
        grades=grades,
        attributes=attributes,
    )
