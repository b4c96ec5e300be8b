import random

from annotation.core.layer import Layer
from annotation.core.markable import Markable, markables_of
from annotation.core.mention import Mention
from tests.formats.documents import random_document, stored

A, B, C = Mention(0, 1), Mention(0, 0), Mention(3, 3)


def test_equal_partitions_are_equal_layers():
    layer = Layer.of([[B], [], [C, A]])
    assert layer == Layer.of([[A, C], [B]])
    assert (layer.mentions, layer.entity_of) == ([A, B, C], {A: 0, C: 0, B: 1})


def test_texts_and_layers_survive_storage():
    for seed in range(50):
        document = random_document(random.Random(seed), "d")
        assert stored(document) == document


def test_markables_keep_no_trace_of_the_entities():
    attributes = {C: {"pleonastic": "yes", "etype": "person", "coreftype": "ident"}}
    chained = Layer.of([[A, C], [B]], heads={A: (1, 1)}, attributes=attributes)
    apart = Layer.of([[A], [B], [C]], heads={A: (1, 1)}, attributes={C: {"pleonastic": "yes"}})
    expected = [Markable(1, A, (1, 1)), Markable(2, B), Markable(3, C, None, {"pleonastic": "yes"})]
    assert markables_of(chained) == markables_of(apart) == expected
    assert [Markable.from_json(markable.to_json()) for markable in expected] == expected
