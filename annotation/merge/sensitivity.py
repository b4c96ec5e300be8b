"""What the degrees would be under other settings, without merging again.

Scores are counted in sixtieths, rounded up. That is exact for any threshold in twentieths,
twelfths or thirds, and the counts stay small however large the corpus grows.
"""

from collections.abc import Mapping

import numpy as np

from annotation.core.layer import DEGREES
from annotation.merge.grades import scores_of
from annotation.merge.settings import MergeSettings, votes_needed
from annotation.merge.votes import Votes

STEPS = 60

# By the number of annotators, the votes that a link needs, the reading and the score's step.
# The keys are strings, so that this is JSON as it stands.
ScoreCounts = Mapping[str, Mapping[str, Mapping[str, Mapping[str, int]]]]


def count_scores(votes: Votes) -> ScoreCounts:
    """One document's scores under the paper's method, for every possible link threshold."""
    links = votes.links
    by_needed = {}
    for needed in range(1, votes.annotators + 1):
        # A mention with too few marks to be kept is alone here, and so has no score.
        entities = links.closure(needed)
        by_reading = {}
        for reading, (sums, links_summed) in scores_of(votes.within(entities), entities).items():
            counts = np.bincount(-(-sums * STEPS // links_summed)).tolist()
            by_reading[reading] = {str(step): count for step, count in enumerate(counts) if count}
        by_needed[str(needed)] = by_reading
    return {str(votes.annotators): by_needed}


def is_counted_exactly(settings: MergeSettings) -> bool:
    thresholds = settings.weak_threshold, settings.strong_threshold
    return all(STEPS % threshold.denominator == 0 for threshold in thresholds)


def degrees_under(settings: MergeSettings, counts: ScoreCounts) -> dict[int, int]:
    """How many mentions would have each degree."""
    degrees = dict.fromkeys(DEGREES, 0)
    for annotators, by_needed in counts.items():
        needed = votes_needed(settings.link_threshold, int(annotators))
        for step, count in by_needed[str(needed)][settings.reading].items():
            degrees[settings.degree_of(int(step), STEPS)] += count
    return degrees
