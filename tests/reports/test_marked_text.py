from annotation.core.excerpt import excerpt
from annotation.core.mention import Mention
from annotation.core.text import Text
from annotation.reports.marked_text import Open, bracket

TEXT = Text.from_sentences("t", [list("abc"), list("def")], paragraphs=(0, 3))


def drawn(*mentions):
    def draw(item):
        if isinstance(item, str):
            return item
        return "[" if isinstance(item, Open) else "]" if item.is_last else ")"

    return ["".join(map(draw, stream)).strip() for stream in bracket(TEXT, mentions)]


def test_nested_mentions():
    assert drawn(Mention(0, 1), Mention(0, 0)) == ["[[a] b] c", "d e f"]


def test_a_crossing_mention_is_drawn_in_pieces():
    assert drawn(Mention(0, 1), Mention(1, 2)) == ["[a [b)] [c]", "d e f"]


def test_gaps_and_paragraph_breaks_interrupt_a_mention():
    assert drawn(Mention(0, 4, ((1, 1),))) == ["[a) b [c)", "[d e] f"]


def test_an_excerpt_numbers_its_mentions_and_shows_what_it_leaves_out():
    pieces = excerpt(TEXT, Mention(1, 2), Mention(5, 5), margin=0)
    assert pieces == [("… ", 0), ("b c", 1), (" … ", 0), ("f", 2)]
