"""Propose a text's markables from the best source at hand."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from annotation.assist.constituents import phrases_from_trees
from annotation.assist.dependencies import phrases_from_dependencies
from annotation.assist.parser import default_model, parse
from annotation.assist.phrases import MarkableOptions, Phrase
from annotation.assist.pleonastic import is_pleonastic
from annotation.assist.syntax import dependencies_of, trees_of
from annotation.assist.wordlists import phrases_from_words
from annotation.core.layer import Layer
from annotation.core.lexicon import lexicon_of
from annotation.core.mention import Mention
from annotation.core.text import Text
from annotation.core.wording import Wording

WORD_LISTS = "word lists"

_GUM_SCHEME = MarkableOptions()


class Proposal(NamedTuple):
    """Each markable is a singleton of `layer`. `source` is a kind of syntax or a model's name."""

    layer: Layer
    source: str


def propose_markables(
    text: Text,
    options: MarkableOptions = _GUM_SCHEME,
    *,
    model: str = "",
    progress: Callable[[int], None] = lambda tokens: None,
) -> Proposal:
    """From the text's own syntax, else spaCy, else word lists.

    With no `model`, any installed one for the text's language serves. `WORD_LISTS` means none.
    """
    wording = Wording(text)
    if words := dependencies_of(text):
        source, phrases = (
            "the file's dependencies",
            phrases_from_dependencies(words, text.forms, options),
        )
    elif trees := trees_of(text):
        source, phrases = "the file's trees", phrases_from_trees(trees, wording, options)
    elif (model := model or default_model(wording.lexicon.language)) and model != WORD_LISTS:
        words = parse(text, model, progress=progress)
        source, phrases = model, phrases_from_dependencies(words, text.forms, options)
    else:
        source, phrases = WORD_LISTS, phrases_from_words(text, wording)
    return Proposal(_layer(phrases, wording, options), source)


def _layer(phrases: Iterable[Phrase], wording: Wording, options: MarkableOptions) -> Layer:
    chosen: dict[Mention, Phrase] = {}
    for phrase in phrases:
        if pronoun := wording.pronoun(phrase.mention):
            phrase = phrase._replace(person=phrase.person or pronoun.person)
            if is_pleonastic(wording.words, phrase.head, wording.lexicon.language):
                phrase = phrase._replace(role="pleonastic")
        if options.wants(phrase):
            chosen.setdefault(phrase.mention, phrase)
    return Layer.of(
        ([mention] for mention in chosen),
        heads={mention: (phrase.head, phrase.head) for mention, phrase in chosen.items()},
        attributes={
            mention: {"pleonastic": "yes"}
            for mention, phrase in chosen.items()
            if phrase.role == "pleonastic"
        },
    )


def work_left(text: Text) -> str:
    """What a person still has to do where the markables come from word lists."""
    remedy = "A spaCy model for the language, or a parsed file, would find most of them."
    if lexicon_of(text).pronouns:
        return (
            "Only pronouns and names were found, from word lists. Every other noun phrase, "
            f"about three markables in four, is left to mark by hand. {remedy}"
        )
    return (
        "There are no word lists for this language, so only capitalised names were found. "
        f"Every pronoun and every other noun phrase is left to mark by hand. {remedy}"
    )
