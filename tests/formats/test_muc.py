import pytest

from annotation import formats
from annotation.core.mention import Mention
from tests.formats.documents import make, quotes, read_one, refusal, sample, written


def muc(body, head="<DOCNO> d </DOCNO>"):
    return f"<DOC>\n{head}\n<TXT>{body}</TXT>\n</DOC>\n"


def test_min_and_status_come_and_go():
    document = read_one("a", sample("muc")["cafe.sgml"])
    assert document.layer.heads == {Mention(2, 3): (3, 3)}
    assert document.layer.attributes == {Mention(8, 8): {"status": "OPT"}}
    data = written("muc", document)
    assert b'<COREF ID="2" MIN="cat">' in data
    assert b'<COREF ID="5" TYPE="IDENT" REF="2" STATUS="OPT">It</COREF>' in data


def test_a_typed_head_goes_out_as_min():
    document = make("the cat", [(0, 1)], attributes={Mention(0, 1): {"min": "cat"}})
    assert read_one("a", written("muc", document)).layer.heads == {Mention(0, 1): (1, 1)}


def test_headlines_forward_references_and_parts_of_words():
    head = "<DOCNO>d</DOCNO><NWORDS>9</NWORDS><HL><COREF ID=1 REF=2> AT&T </COREF>wins</HL>"
    body = "😀 An <coref id='2' min='x|AT&amp;T'><b>AT&amp;T</b></coref>-owned &MD; firm."
    document = read_one("a", muc(body, head))
    assert quotes(document) == [["AT&T", "AT&T"]]
    assert document.text.string == "AT&T wins\n\n😀 An AT&T-owned &MD; firm."
    assert len(document.layer.heads) == 1


def test_ontonotes_ids_name_entities():
    def mention(number, words, more='TYPE="IDENT"'):
        return f'<COREF ID="{number}" {more}>{words}</COREF>'

    first = mention(1, mention(2, "Ana", 'TYPE="APPOS" SUBTYPE="HEAD"') + " , ")
    body = first + mention(2, "a vet", 'TYPE="APPOS" SUBTYPE="ATTRIB"') + " .\n" + mention(1, "She")
    document = read_one("a", f'<DOC DOCNO="nw/d"><TEXT PARTNO="000">\n{body}\n</TEXT></DOC>')
    assert document.text.doc_key == "nw/d"
    assert quotes(document) == [["Ana ,", "She"], ["Ana"], ["a vet"]]
    assert [relation.kind for relation in document.layer.relations] == ["appos"]


def test_a_dangling_reference_is_reported():
    data = muc('\n<COREF ID="1" REF="9">Ana</COREF>').encode()
    [warning] = formats.read_bytes("a", data).warnings
    assert (warning.code, warning.line) == ("dangling_reference", 4)


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ('<COREF ID="1">Ana', "mention_not_closed"),
        ("Ana</COREF>", "mention_not_opened"),
        ('<COREF ID="1" Ana</COREF>', "invalid_tag"),
        ('<COREF ID="1>Ana</COREF>', "invalid_tag"),
        ('<COREF ID="1">a</COREF> <COREF ID="1" REF="1">b</COREF>', "id_repeated"),
    ],
)
def test_refusals(body, code):
    error = refusal("a.sgml", muc(body))
    assert (error.code, error.line, error.doc_key) == (code, 3, "d")
