from annotation.core.mention import Mention
from annotation.core.text import Text, Token

TEXT = Text.from_sentences("d", [["😀", "Ana"], [], ["", "vino", "ya"]])


def test_offsets_count_code_points_and_a_dropped_pronoun_takes_no_room():
    assert TEXT.string == "😀 Ana\nvino ya"
    assert [TEXT.string[start:end] for _, start, end in TEXT.tokens] == TEXT.forms


def test_an_empty_sentence_is_no_sentence():
    assert TEXT.sentence_ranges == [range(2), range(2, 5)]
    assert [TEXT.sentence_of(position) for position in range(5)] == [0, 0, 1, 1, 1]


def test_a_quote_shows_gaps_and_dropped_pronouns():
    assert TEXT.quote(Mention.from_parts([(1, 2), (4, 4)])) == "Ana ∅ … ya"


def test_the_fingerprint_follows_the_words_alone():
    def fingerprint(*sentences):
        return Text.from_sentences(str(sentences), sentences).fingerprint

    assert fingerprint(["café", "sol"]) == fingerprint(["cafe\u0301"], ["sol"])
    assert fingerprint(["café", "sol"]) != fingerprint(["cafésol"])


def test_a_quote_keeps_the_spacing_of_the_text():
    tokens = (Token("L'", 0, 2), Token("home", 2, 6), Token("", 6, 6), Token("alt", 7, 10))
    assert Text("a", "L'home alt", tokens, (0,), (0,)).quote(Mention(0, 3)) == "L'home ∅ alt"
