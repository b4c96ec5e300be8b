from dataclasses import replace

import pytest

from annotation.core.checks import check_document
from annotation.core.errors import InputError
from annotation.core.layer import Annotated, Grade, Layer, Relation
from annotation.core.mention import Mention
from annotation.core.text import Text, Token, Turn

ANA, SHE, OTHER = Mention(0, 0), Mention(2, 2), Mention(1, 1)
TEXT = Text.from_sentences("d", [["Ana", "left"], ["She", "ran"]])
LAYER = Layer.of([[ANA, SHE]], grades={SHE: Grade(3)})


def test_a_sound_document_has_no_problems():
    assert check_document(Annotated(TEXT, LAYER)) == []


@pytest.mark.parametrize(
    ("text", "layer", "code"),
    [
        ({"doc_key": " "}, {}, "invalid_doc_key"),
        ({"doc_key": "a\nb"}, {}, "invalid_doc_key"),
        ({"language": "x" * 36}, {}, "invalid_language"),
        ({"string": TEXT.string + "\0"}, {}, "unstorable_character"),
        ({}, {"attributes": {SHE: {"note": "\udc00"}}}, "unstorable_character"),
        ({"tokens": (*TEXT.tokens, Token("x", 99, 100))}, {}, "invalid_token"),
        ({"sentences": (0, 4)}, {}, "invalid_division"),
        ({"paragraphs": (1,)}, {}, "invalid_division"),
        ({"turns": (Turn(2, "A"), Turn(1, "B"))}, {}, "invalid_division"),
        ({}, {"entities": ((ANA, SHE, Mention(3, 4)),)}, "mention_outside_text"),
        ({}, {"entities": ((ANA, SHE), (SHE,))}, "mention_repeated"),
        ({}, {"relations": (Relation("pred", OTHER, ANA),)}, "unknown_mention"),
        ({}, {"grades": {SHE: Grade(0)}}, "invalid_degree"),
        ({}, {"heads": {SHE: (2, 3)}}, "invalid_head"),
    ],
)
def test_each_fault_is_found(text, layer, code):
    problems = check_document(Annotated(replace(TEXT, **text), replace(LAYER, **layer)))
    assert [problem.code for problem in problems] == [code]


def test_an_error_names_its_first_problem_and_lists_them_all():
    broken = Annotated(replace(TEXT, sentences=(), paragraphs=()), LAYER)
    first, second = (replace(each, file="a.conll", line=7) for each in check_document(broken))
    error = InputError(first, second)
    assert error.message.startswith("a.conll, line 7, document d: Sentences must start")
    assert error.message.endswith("(and 1 more)")
    assert len(error.to_json()["details"]["problems"]) == 2
