"""A system's output against a corpus: what is scored, what is not, and some errors to read."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from annotation.agreement import Evaluation, evaluate, outcomes
from annotation.core.errors import Problem
from annotation.core.excerpt import excerpt
from annotation.core.layer import Annotated, Entity, Layer
from annotation.core.text import Text

_EXAMPLES_PER_DEGREE = 8


class Scoring:
    """Give it the corpus one document at a time, then ask for the `result`."""

    def __init__(self, responses: Sequence[Annotated], *, keep_singletons: bool) -> None:
        self._responses = {response.text.doc_key: response for response in responses}
        self._copies = Counter(response.text.doc_key for response in responses)
        self._keep_singletons = keep_singletons
        self._scored: list[tuple[str, Evaluation]] = []
        self._unscored: list[Problem] = []
        self._warnings: list[Problem] = []
        self._examples: defaultdict[str, list[dict[str, Any]]] = defaultdict(list)
        sizes = {len(entity) for response in responses for entity in response.layer.entities}
        if keep_singletons and sizes and 1 not in sizes:
            cause = "The output has no singletons, so each one in the corpus counts as missed."
            self._warnings.append(Problem("no_singletons", cause))

    def add(self, key: Annotated) -> None:
        doc_key = key.text.doc_key
        response = self._responses.pop(doc_key, None)
        if problem := self._mismatch(key.text, response and response.text):
            self._unscored.append(Problem(*problem, doc_key=doc_key))
            return
        assert response is not None
        if response.text.fingerprint != key.text.fingerprint:
            cause = "Some words differ from the corpus's. It was scored by token position."
            self._warnings.append(Problem("words_differ", cause, doc_key=doc_key))
        expected, found = key.layer, response.layer
        if not self._keep_singletons and not expected.partial:
            expected, found = _without_singletons(expected), _without_singletons(found)
        self._scored.append((doc_key, evaluate(expected, found)))
        self._collect_examples(key.text, expected, found)

    def result(self) -> dict[str, Any]:
        cause = "No merged document has this name."
        unknown = [Problem("not_in_corpus", cause, doc_key=name) for name in self._responses]
        return {
            "documents": len(self._scored),
            "scores": Evaluation.total(each for _, each in self._scored).summary(),
            "by_document": [
                {"doc_key": name, "conll_f1": each.scores.conll_f1} for name, each in self._scored
            ],
            "unscored": [problem.to_json() for problem in (*unknown, *self._unscored)],
            "warnings": [problem.to_json() for problem in self._warnings],
            "examples": dict(self._examples),
        }

    def _mismatch(self, key: Text, response: Text | None) -> tuple[str, str] | None:
        if response is None:
            return "not_in_output", "The output has no document of this name."
        if (copies := self._copies[key.doc_key]) > 1:
            return "repeated", f"The output has {copies} documents of this name."
        if len(response.tokens) != len(key.tokens):
            counts = f"{len(response.tokens)} tokens, and the corpus has {len(key.tokens)}"
            return "tokens_differ", f"The output has {counts}."
        return None

    def _collect_examples(self, text: Text, key: Layer, response: Layer) -> None:
        entity_of = key.entity_of
        for mention, degree, result in outcomes(key, response):
            if result == "right" or degree is None:
                continue
            examples = self._examples[str(degree)]
            # One from each document, so that a single long text does not fill the list.
            is_new = not examples or examples[-1]["doc_key"] != text.doc_key
            if is_new and len(examples) < _EXAMPLES_PER_DEGREE:
                entity = key.entities[entity_of[mention]]
                words = excerpt(text, entity[entity.index(mention) - 1], mention)
                examples.append({"doc_key": text.doc_key, "result": result, "excerpt": words})


def _without_singletons(layer: Layer) -> Layer:
    def chains(entities: Sequence[Entity]) -> tuple[Entity, ...]:
        return tuple(entity for entity in entities if len(entity) > 1)

    clear = layer.clear_entities
    return replace(layer, entities=chains(layer.entities), clear_entities=clear and chains(clear))
