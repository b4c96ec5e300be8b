"""Partial chains: pronouns, each with its candidates marked (Mitkov et al. 2000, section 5.3.2).

A candidate is a phrase, so never one of the pronouns, that begins before the pronoun. Those
marked + join its entity. A ? is a relation, and so gives no vote.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping

from annotation.core.layer import Layer, Relation, join_entities
from annotation.core.lexicon import fold
from annotation.core.mention import Mention, text_order
from annotation.core.text import Text
from annotation.core.wording import Wording

PRONOUN = "pronoun"  # The attribute of the mentions that a partial layer decides on.
AMBIGUOUS = "ambiguous"  # The relation from a pronoun to a candidate marked "?".

MARKS = YES, NO, MAYBE = "+", "-", "?"

# Many corpora mark no paragraphs, and a whole text is too much to look through for each pronoun.
_LONGEST_WINDOW = 300

Marks = Mapping[Mention, Mapping[Mention, str]]  # By pronoun, then by candidate.


def find_pronouns(
    text: Text, mentions: Iterable[Mention], words: Collection[str] = ()
) -> list[Mention]:
    """Dropped pronouns, and the `words` or else the language's own, less "nobody" and its like."""
    wording, wanted = Wording(text), {fold(word) for word in words}

    def is_pronoun(mention: Mention) -> bool:
        if wanted:
            word = wording.words[mention.start]
            return mention.start == mention.end and (not word or word in wanted)
        features = wording.pronoun(mention)
        return features is not None and features.role != "other"

    return list(filter(is_pronoun, mentions))


def marked_pronouns(layer: Layer) -> list[Mention]:
    marked = (mention for mention, values in layer.attributes.items() if PRONOUN in values)
    return sorted(marked, key=text_order)


def window_start(text: Text, pronoun: Mention) -> int:
    """Where its candidates begin: at its paragraph, or at a sentence of a very long one."""
    paragraph = text.paragraphs[bisect_right(text.paragraphs, pronoun.start) - 1]
    farthest = max(pronoun.start - _LONGEST_WINDOW, 0)
    return max(paragraph, text.sentences[text.sentence_of(farthest)])


def partial_layer(mentions: Iterable[Mention], marks: Marks) -> Layer:
    pairs = [
        (pronoun, candidate, marks[pronoun][candidate])
        for pronoun in sorted(marks, key=text_order)
        for candidate in sorted(marks[pronoun], key=text_order)
    ]
    links = ((pronoun, candidate) for pronoun, candidate, mark in pairs if mark == YES)
    return Layer(
        join_entities(([mention] for mention in mentions), links),
        attributes={pronoun: {PRONOUN: "yes"} for pronoun in marks},
        relations=tuple(Relation(AMBIGUOUS, a, b) for a, b, mark in pairs if mark == MAYBE),
        partial=True,
    )


class Marker:
    """Reads marks back from a layer. Identity is transitive, so a + may be implied by others."""

    def __init__(self, layer: Layer) -> None:
        self.entity_of = layer.entity_of
        self.ambiguous: defaultdict[Mention, set[Mention]] = defaultdict(set)
        for kind, pronoun, candidate in layer.relations:
            if kind == AMBIGUOUS:
                self.ambiguous[pronoun].add(candidate)

    def mark(self, pronoun: Mention, candidate: Mention) -> str:
        if self.entity_of.get(pronoun, -1) == self.entity_of.get(candidate):
            return YES
        return MAYBE if candidate in self.ambiguous[pronoun] else NO


def list_marks(
    text: Text, layer: Layer, pronouns: Collection[Mention]
) -> Iterator[tuple[Mention, dict[Mention, str]]]:
    """Each pronoun's window, and from before it only what `partial_layer` needs to be told."""
    marker, is_pronoun = Marker(layer), set(pronouns)
    phrases = [mention for mention in layer.mentions if mention not in is_pronoun]
    starts, is_phrase = [phrase.start for phrase in phrases], set(phrases)
    phrases_of = defaultdict(list)
    for phrase in phrases:
        phrases_of[marker.entity_of[phrase]].append(phrase)
    listed: defaultdict[int, int] = defaultdict(int)  # How many of an entity's phrases have been.
    for pronoun in sorted(pronouns, key=text_order):
        first, after = (bisect_left(starts, at) for at in (window_start(text, pronoun), pronoun[0]))
        entity = marker.entity_of[pronoun]
        own = phrases_of[entity]
        before = bisect_left(own, pronoun.start, key=lambda phrase: phrase.start)
        # The last one that was listed joins this pronoun to all that were listed with it.
        needed = own[max(listed[entity] - 1, 0) : before]
        listed[entity] = before
        doubtful = (each for each in marker.ambiguous[pronoun] if each.start < pronoun.start)
        candidates = {*phrases[first:after], *needed, *is_phrase.intersection(doubtful)}
        ordered = sorted(candidates, key=text_order)
        yield pronoun, {candidate: marker.mark(pronoun, candidate) for candidate in ordered}
