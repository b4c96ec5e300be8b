"""The digits that hang over mentions are placed by script, so they must follow the words."""

from itertools import combinations

from playwright.sync_api import expect

from tests.support.editor import Desk, mention, next_frame, press, rewrite


def cap(page, digit):
    return page.locator(".cap:visible", has_text=str(digit))


def assert_over(page, digit, id, edge="left"):
    next_frame(page)
    sign = cap(page, digit).bounding_box()
    words = mention(page, id).evaluate("words => words.getClientRects()[0].toJSON()")
    assert sign["x"] <= words[edge] <= sign["x"] + sign["width"]
    assert 0 < words["top"] - sign["y"] < 1.5 * sign["height"]


def test_a_cap_stays_over_its_mention_as_the_text_moves(server, pages):
    page = Desk(server, pages, ("[he] said " + "very " * 25 + "little . ") * 200).open()
    press(page, "n n")
    assert_over(page, 1, 2)
    assert_over(page, 2, 1)
    page.set_viewport_size({"width": 900, "height": 700})
    assert_over(page, 1, 2)
    press(page, "End ArrowLeft n End")
    assert_over(page, 1, 199)
    press(page, "v v v v v")
    assert_over(page, 1, 199)


def test_caps_are_on_their_mentions_after_a_first_reading(server, pages):
    page = Desk(server, pages, "[I] [me] [he] [us] [it] [we] [she] left .").open()
    press(page, "n n n n n n Shift+V v")
    assert_over(page, 1, 6)


def test_a_cap_that_is_out_of_use_takes_no_room(server, pages):
    page = Desk(server, pages, "very " * 12 + "[he] said [he] left .").open()
    press(page, "n z")
    page.set_viewport_size({"width": 400, "height": 700})
    next_frame(page)
    assert page.locator(".scroller").evaluate("text => text.scrollWidth == text.clientWidth")


def test_caps_are_hidden_in_a_search_and_a_click_on_one_chooses(server, pages):
    desk = Desk(server, pages)
    page = desk.open()
    press(page, "n n /")
    expect(page.locator(".cap:visible")).to_have_count(0)
    press(page, "Escape")
    cap(page, 2).click()
    assert desk.entities(page) == [[1, 3], [2]]


def test_caps_in_nested_and_mixed_direction_text_cover_no_other(server, pages):
    arabic = ["باعت ", "في ", "كتاب ", "Google ", "Maps ", "أمس", ". "]
    tokens = arabic + [f"{letter} " for letter in "abcdef"]
    mentions = [[0, 0], [3, 3], [4, 4], *([7, end] for end in range(7, 11)), [12, 12]]
    page = Desk(server, pages, prepare=rewrite(tokens, mentions, paragraphs=(0, 7))).open()
    press(page, "n n n n n n n")
    for id in (1, 2, 3):
        assert_over(page, 8 - id, id, "right")
    nested = [cap(page, digit).bounding_box() for digit in (1, 2, 3, 4)]
    assert all(abs(a["x"] - b["x"]) >= a["width"] for a, b in combinations(nested, 2))
