import pytest

from annotation import formats
from annotation.core.layer import Grade, Relation
from annotation.core.mention import Mention
from tests.formats.documents import FULL_FORMATS, make, quotes, read_one, written


def lost(format, *documents):
    return {loss.code: loss.count for loss in formats.losses(format, documents)}


@pytest.mark.parametrize("format", FULL_FORMATS)
def test_plain_chains_lose_nothing(format):
    assert (
        lost(format, make("Ana fed her cat . / It ate .", [(0, 0), (2, 2)], [(2, 3), (5, 5)])) == {}
    )


def test_conll_says_what_it_leaves_out_and_how_many():
    a, b, c = (Mention(at, at) for at in range(3))
    document = make(
        "a b c",
        [(0, 0), (1, 1), (2, 2)],
        grades={b: Grade(3), c: Grade(1)},
        heads={a: (0, 0)},
        attributes={b: {"ucoref": "yes", "status": "OPT"}},
        relations=(Relation("pred", b, a),),
        clear_entities=((a, b), (c,)),
        partial=True,
    )
    counts = {
        "degrees": 2,
        "clear_view": 1,
        "heads": 1,
        "attributes": 2,
        "relations": 1,
        "partial": 1,
    }
    assert lost("conll", document) == counts
    first = formats.losses("conll", [document] * 600)[0]
    assert str(first) == "In CoNLL-2012, 1,200 degrees are left out."


def test_the_later_of_two_crossing_mentions_goes_and_its_follower_loses_its_degree():
    document = make("a b c d", [(0, 1)], [(1, 2), (3, 3)], grades={Mention(3, 3): Grade(2)})
    assert lost("xml", document) == {"crossing": 1}
    again = read_one("a", written("xml", document))
    assert (quotes(again), again.layer.grades) == ([["a b"], ["d"]], {})
    assert lost("conllu", document) == {}


def test_mentions_that_share_an_edge_are_written_with_a_warning_about_the_scorer():
    document = make("a b c", [(0, 1), (1, 2)])
    assert lost("conll", document) == {"touching": 1}
    assert b"\t0)|(0\n" in written("conll", document)
    assert lost("conll", make("a b c d", [(0, 2), (1, 3)])) == {"crossing": 1}


def test_a_discontinuous_mention_is_filled_unless_that_repeats_another():
    assert lost("tsv", make("a b c", [(0, 0, 2, 2)])) == {"discontinuous": 1}
    assert lost("tsv", make("a b c", [(0, 0, 2, 2)], [(0, 2)])) == {"same_span": 1}


def test_sentences_are_joined_to_keep_a_mention():
    document = make("Mr . / Smith left . / Fine .", [(0, 2)])
    assert lost("conllu", document) == {"sentence_breaks": 1}
    again = read_one("a", written("conllu", document))
    assert (quotes(again), again.text.sentences) == ([["Mr . Smith"]], (0, 5))
