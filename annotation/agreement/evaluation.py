"""A system's output against a key with near-identity (Recasens et al. 2012, section 2).

A system must find the sure links, and may or may not find the possible ones.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from annotation.agreement.counts import Counts, Score, ratio
from annotation.agreement.overlap import Overlap, Partition, restrict
from annotation.agreement.partial import decided_mentions, pronouns_of
from annotation.agreement.scores import Scores, score_layers
from annotation.core.layer import DEGREES, IDENTITY, Entity, Layer
from annotation.core.mention import Mention


@dataclass(frozen=True, slots=True)
class Outcomes(Counts):
    """What the system did with some of the key's mentions."""

    right: int = 0  # Linked to an earlier mention of its entity; a first mention, to none.
    wrong_entity: int = 0  # Linked, but only to earlier mentions outside its entity.
    not_linked: int = 0
    not_found: int = 0

    @property
    def mentions(self) -> int:
        return self.right + self.wrong_entity + self.not_linked + self.not_found

    @property
    def accuracy(self) -> float | None:
        return ratio(self.right, self.mentions)


class Outcome(NamedTuple):
    """`degree` is None for an entity's first mention. `result` names a field of `Outcomes`."""

    mention: Mention
    degree: int | None
    result: str


@dataclass(frozen=True, slots=True)
class Evaluation(Counts):
    scores: Scores = Scores()
    sure_possible: Score = Score()
    identity: Outcomes = Outcomes()
    strong_near_identity: Outcomes = Outcomes()
    weak_near_identity: Outcomes = Outcomes()
    first_mentions: Outcomes = Outcomes()

    @property
    def by_degree(self) -> dict[int | None, Outcomes]:
        graded = self.identity, self.strong_near_identity, self.weak_near_identity
        return dict(zip((*DEGREES, None), (*graded, self.first_mentions), strict=True))

    def summary(self) -> dict[str, Any]:
        return self.scores.summary() | {
            "sure_possible": self.sure_possible.summary(),
            "by_degree": self._by_degree_summary(),
        }

    def official_summary(self) -> dict[str, Any]:
        """With 0 for what is not defined, as the reference scorer has it."""
        names = "precision", "recall", "f1"
        return self.scores.official_summary() | {
            "sure_possible": {name: getattr(self.sure_possible, name) or 0 for name in names},
            "by_degree": self._by_degree_summary(),
        }

    def _by_degree_summary(self) -> dict[str, dict[str, int]]:
        return {
            str(degree or "first"): {name: getattr(counts, name) for name in Outcomes.__slots__}
            for degree, counts in self.by_degree.items()
        }


def evaluate(key: Layer, response: Layer) -> Evaluation:
    results: defaultdict[int | None, Counter[str]] = defaultdict(Counter)
    for outcome in outcomes(key, response):
        results[outcome.degree][outcome.result] += 1
    return Evaluation(
        score_layers(key, response),
        _sure_and_possible(key, response),
        *(Outcomes(**results[degree]) for degree in (*DEGREES, None)),
    )


def outcomes(key: Layer, response: Layer) -> Iterator[Outcome]:
    """For each of the key's mentions, or for each pronoun of a partial key."""
    counted = pronouns_of(key) if key.partial else None
    response_entity_of = response.entity_of
    for entity in key.entities:
        earlier: set[int | None] = set()
        for mention in entity:
            number = response_entity_of.get(mention)
            if number is None:
                result = "not_found"
            elif response.entities[number][0] == mention:
                result = "not_linked" if earlier else "right"
            else:
                result = "right" if number in earlier else "wrong_entity"
            if counted is None or mention in counted:
                yield Outcome(mention, _degree(key, mention) if earlier else None, result)
            earlier.add(number)


def sure_entities(key: Layer) -> tuple[Entity, ...]:
    """The clear view; failing that, the entities without their near-identical mentions."""
    if key.clear_entities is not None:
        return key.clear_entities
    sure = {mention for mention in key.entity_of if _degree(key, mention) == IDENTITY}
    return restrict(key.entities, sure)


def _degree(key: Layer, mention: Mention) -> int:
    return key.grades[mention].degree if mention in key.grades else IDENTITY


def _sure_and_possible(key: Layer, response: Layer) -> Score:
    sides = sure_entities(key), key.entities, response.entities
    if not key.partial:
        return _links_found(*sides)
    # A partial key speaks only of the links that have one of its pronouns at an end.
    mentions = decided_mentions(key)
    every, without_pronouns = (
        _links_found(*(restrict(side, among) for side in sides)).to_json()
        for among in (mentions, mentions - pronouns_of(key))
    )
    return Score.from_json(a - b for a, b in zip(every, without_pronouns, strict=True))


def _links_found(*sides: tuple[Entity, ...]) -> Score:
    sure, possible, response = map(Partition, sides)
    return Score(
        Overlap(sure, response).links, sure.links, Overlap(possible, response).links, response.links
    )
