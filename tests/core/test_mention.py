import pytest

from annotation.core.mention import Mention, text_order


def test_parts_that_touch_or_overlap_become_one():
    mention = Mention.from_parts([(7, 8), (0, 2), (1, 1), (3, 3)])
    assert (mention.parts, mention.positions) == (((0, 3), (7, 8)), [0, 1, 2, 3, 7, 8])
    assert Mention.from_parts([(2, 3), (0, 1)]) == Mention(0, 3)


@pytest.mark.parametrize("bounds", [[4, 4], [0, 2, 5, 6], [0, 0, 2, 2, 4, 9]])
def test_json(bounds):
    assert Mention.from_json(bounds).to_json() == bounds


def test_text_order_is_by_start_with_the_longer_first():
    ordered = [Mention(0, 4), Mention(0, 4, ((1, 2),)), Mention(0, 0), Mention(1, 9)]
    assert sorted(set(ordered), key=text_order) == ordered


@pytest.mark.parametrize(
    ("other", "crosses"),
    [((4, 6), True), ((0, 2), True), ((2, 3), False), ((0, 4), False), ((5, 6), False)],
)
def test_crossing(other, crosses):
    assert Mention(2, 4).crosses(Mention(*other)) is crosses
    assert Mention(*other).crosses(Mention(2, 4)) is crosses
