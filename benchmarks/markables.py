"""Proposed markables against GUM's mentions: `python -m benchmarks.markables`.

A proposal counts when its first and last token are exactly those of a mention. Counts are summed
over the 16 documents, with the default options, which are GUM's scheme. spaCy and the word lists
get GUM's tokens and sentences but none of its syntax; the raw-text row starts from the characters
and compares offsets. The rules were written while looking at the errors in every other file, the
first included, so the other eight are also shown on their own.
"""

from collections.abc import Callable
from dataclasses import replace

from annotation import formats
from annotation.assist import WORD_LISTS, installed_models, propose_markables
from annotation.core.layer import Annotated, Layer
from annotation.core.segment import segment
from annotation.core.text import Text
from tests.support.data import DATA

MODEL = "en_core_web_sm"

Offsets = set[tuple[int, int]]


def offsets(text: Text, layer: Layer) -> Offsets:
    return {(text.tokens[each.start].start, text.tokens[each.end].end) for each in layer.mentions}


def score(documents: list[Annotated], prepare: Callable[[Text], Text], model: str) -> str:
    counts = []
    for text, layer in documents:
        given = prepare(text)
        gold, found = (
            offsets(text, layer),
            offsets(given, propose_markables(given, model=model).layer),
        )
        counts.append((len(gold & found), len(gold), len(found)))

    def figures(rows: list[tuple[int, int, int]]) -> str:
        right, gold, found = map(sum, zip(*rows, strict=True))
        return f"recall {right / gold:.1%}, precision {right / found:.1%}"

    return f"{figures(counts)}; on the unseen half {figures(counts[1::2])}"


def without_syntax(text: Text) -> Text:
    return replace(text, source={})


def from_characters(text: Text) -> Text:
    return segment(text.doc_key, text.string, language="en")


def main() -> None:
    gum = formats.read_paths([DATA / "corpora/gum/dep"]).documents
    print(f"GUM: {len(gum)} documents, {sum(len(layer.mentions) for _, layer in gum):,} mentions")
    print("Gold parses (targets 85% and 80%):", score(gum, lambda text: text, ""))
    if MODEL in installed_models():
        print(f"{MODEL} (target 70% recall):", score(gum, without_syntax, MODEL))
        print(f"{MODEL}, from raw text:", score(gum, from_characters, MODEL))
    else:
        print(f"{MODEL} is not installed, so spaCy was not measured.")
    print("Word lists:", score(gum, without_syntax, WORD_LISTS))
    trees = formats.read_paths([DATA / "corpora/openboek"]).documents
    print("OpenBoek's Dutch trees:", score(trees * 2, lambda text: text, "").partition(";")[0])


if __name__ == "__main__":
    main()
