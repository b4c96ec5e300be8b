from lxml import etree

from annotation import formats
from annotation.core.layer import Annotated, Grade, Layer
from annotation.core.mention import Mention
from tests.formats.documents import make, quotes, read_one, sample, stored, written

ORIGINAL = sample("xml")["cafe.xml"]


def outline(data, without=()):
    return [
        (element.tag, {name: value for name, value in element.items() if name not in without})
        for element in etree.fromstring(data).iter()
    ]


def article(*elements):
    return f"<article><sentence>{''.join(elements)}</sentence></article>"


def test_what_came_in_goes_out():
    assert outline(written("xml", stored(read_one("a", ORIGINAL)))) == outline(ORIGINAL)


def test_another_layer_keeps_the_tree_and_drops_the_old_links():
    layer = Layer.of([[Mention(0, 0), Mention(8, 8)]], grades={Mention(8, 8): Grade(1)})
    data = written("xml", stored(Annotated(read_one("a", ORIGINAL).text, layer)))
    coreference = ("entity", "coreftype", "identdegree", "nearidentfeature", "markable")
    assert outline(data, coreference) == outline(ORIGINAL, coreference)
    assert b"nearidentfeature" not in data
    assert read_one("a", data).layer.entities == layer.entities


def test_a_mention_that_cuts_the_parse_costs_only_its_sentence():
    document = Annotated(read_one("a", ORIGINAL).text, Layer.of([[Mention(3, 4)]]))
    [loss] = formats.losses("xml", [document])
    assert (loss.code, loss.count) == ("constituents", 1)
    data = written("xml", document)
    assert quotes(read_one("a", data)) == [["cat at"]]
    assert len(etree.fromstring(data).xpath("//sn[@func]")) == 2


def test_the_first_mention_has_no_type_and_no_degree():
    document = make("Ana / She", [(0, 0), (1, 1)], grades={Mention(1, 1): Grade(2)})
    assert [values for tag, values in outline(written("xml", document)) if tag == "sn"] == [
        {"entity": "entity1"},
        {"entity": "entity1", "coreftype": "ident", "identdegree": "2"},
    ]


def test_a_dropped_subject_and_a_missing_degree():
    document = read_one(
        "a",
        article(
            '<sn entity="e"><sn><n wd="Ana"/></sn></sn>',
            '<sn elliptic="yes" entity="e" coreftype="ident" ucoref="yes"/><v wd="vino"/>',
        ),
    )
    assert quotes(document) == [["Ana", "∅"]]
    assert document.layer.grades == {Mention(1, 1): Grade(3)}
    assert document.layer.attributes == {Mention(1, 1): {"ucoref": "yes"}}


def test_predicates_and_deixis_leave_the_chain_and_return_to_it():
    source = article(
        '<v wd="rained" entity="entity1"/>',
        '<sn entity="entity1" coreftype="dx"><p wd="this"/></sn>',
        '<sn entity="entity1" coreftype="pred"><n wd="luck"/></sn>',
        '<sn entity="entity1" coreftype="ident" identdegree="3"><p wd="it"/></sn>',
    )
    document = read_one("a", source)
    assert quotes(document) == [["rained"], ["this", "it"], ["luck"]]
    assert [(kind, target.start) for kind, _, target in document.layer.relations] == [
        ("dx", 0),
        ("pred", 1),
    ]
    assert outline(written("xml", document))[1:] == outline(source)[1:]
