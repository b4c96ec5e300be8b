"""Each mention's score and degree, under the three readings of the paper's figure 2."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import compress

import numpy as np

from annotation.core.layer import Grade
from annotation.core.memory import no_collection
from annotation.core.mention import Mention
from annotation.merge.partitions import Integers, examples, intersect, ranks, sizes
from annotation.merge.settings import READINGS, MergeSettings
from annotation.merge.votes import Votes


def scores_of(inside: Votes, entities: Integers) -> dict[str, tuple[Integers, Integers]]:
    """By reading, each mention's numerator and denominator. `inside` is `within(entities)`."""
    earlier, others = ranks(entities), sizes(entities) - 1
    earlier_votes = np.sum([ranks(row) for row in inside.labels], axis=0)
    other_votes = np.sum([sizes(row) - 1 for row in inside.labels], axis=0)
    graded = earlier > 0
    return {
        "previous": (earlier_votes[graded], inside.annotators * earlier[graded]),
        "others": (other_votes[graded], inside.annotators * others[graded]),
        "printed": (earlier_votes[graded], inside.annotators * others[graded]),
    }


class Grades(Mapping[str, Mapping[Mention, Grade]]):
    """The grades by reading. Most callers want one reading, so each is built on first use."""

    def __init__(self, inside: Votes, entities: Integers, settings: MergeSettings) -> None:
        self._mentions = list(compress(inside.mentions, ranks(entities).tolist()))
        self._scores = scores_of(inside, entities)
        self._settings = settings
        self._built: dict[str, dict[Mention, Grade]] = {}

    def __getitem__(self, reading: str) -> Mapping[Mention, Grade]:
        if reading not in self._built:
            self._built[reading] = self._build(*self._scores[reading])
        return self._built[reading]

    def __iter__(self) -> Iterator[str]:
        return iter(READINGS)

    def __len__(self) -> int:
        return len(READINGS)

    @no_collection()
    def _build(self, numerators: Integers, denominators: Integers) -> dict[Mention, Grade]:
        """Mentions with the same score share one object."""
        distinct = intersect(numerators, denominators)
        example = examples(distinct)
        # As Python's integers, which no threshold's digits can overflow.
        scores = numerators[example].astype(object), denominators[example].astype(object)
        grades = list(
            map(Grade, self._settings.degree_of(*scores).tolist(), map(Fraction, *scores))
        )
        return dict(zip(self._mentions, map(grades.__getitem__, distinct.tolist()), strict=True))
