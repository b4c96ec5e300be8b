"""How one annotator works, seen against the others who had the same documents."""

from dataclasses import dataclass
from typing import Any

from annotation.agreement.counts import Counts, Score, Share, ratio
from annotation.agreement.overlap import Overlap, links_among

# Below this many decisions by each colleague, a difference from them may well be chance.
_ENOUGH_JOINS = 15
_ALMOST_NONE = 0.25
_NOTABLY = 1.2
_NEAR_CHANCE = 0.2


def kappa(overlap: Overlap) -> Share:
    """Cohen's kappa on whether each two mentions are linked, as one vote towards a mean.

    Pooling the links instead would let one person who links everything swamp their colleagues.
    """
    key, response = overlap.key, overlap.response
    pairs = links_among(key.mentions + response.mentions - overlap.mentions)
    made = key.links + response.links
    disputed_by_chance = made - 2 * key.links * response.links / pairs if pairs else 0
    if not disputed_by_chance:
        return Share()
    return Share(1 - (made - 2 * overlap.links) / disputed_by_chance, 1)


@dataclass(frozen=True, slots=True)
class Habits(Counts):
    """A join is a decision for "same entity", as MUC counts them. The others are the key."""

    documents: int = 0
    tokens: int = 0
    mentions: int = 0
    chains: int = 0
    links: int = 0
    only_made: int = 0
    only_missed: int = 0
    links_of_all_others: int = 0
    colleagues: int = 0
    joins: Score = Score()
    joins_among_others: Score = Score()
    kappa: Share = Share()
    kappa_among_others: Share = Share()

    @property
    def agreement(self) -> float | None:
        return self.joins.f1

    @property
    def lumping(self) -> float | None:
        """Their joins for each one of a colleague's: above 1 they lump, below it they split."""
        return ratio(self.joins.precision_den, self.joins.recall_den)

    @property
    def tendency(self) -> str | None:
        """One of "lumps", "splits" and "neither", or None while it is too early to say."""
        if self.lumping is None or not self._has_enough_work:
            return None
        if self.lumping >= _NOTABLY:
            return "lumps"
        return "splits" if self.lumping <= 1 / _NOTABLY else "neither"

    @property
    def flag(self) -> str | None:
        """The name in `FLAGS` of what seems wrong with this work, if anything does."""
        if self.lumping is None or not self._has_enough_work:
            return None
        if self.lumping < _ALMOST_NONE:
            return "all_new"
        own, others = self.kappa.value, self.kappa_among_others.value
        if own is not None and own < max(_NEAR_CHANCE, (others or 0) / 3):
            return "random"
        return None

    def summary(self) -> dict[str, Any]:
        counts = "documents", "tokens", "mentions", "chains", "links", "only_made", "only_missed"
        figures = "links_of_all_others", "agreement", "lumping", "tendency", "flag"
        return {name: getattr(self, name) for name in (*counts, *figures)} | {
            "agreement_among_others": self.joins_among_others.f1,
            "kappa": self.kappa.value,
        }

    @property
    def _has_enough_work(self) -> bool:
        return self.joins.recall_den * self.documents >= _ENOUGH_JOINS * self.colleagues


FLAGS = {
    "all_new": "marks almost everything as new",
    "random": "agrees little more than chance would",
}
