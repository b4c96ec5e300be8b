"""Marking words in the editor with a real mouse."""

from tests.support.editor import expect_status, next_frame

_BOX = """([words, occurrence]) => {
  const walker = document.createTreeWalker(document.querySelector(".text"), NodeFilter.SHOW_TEXT);
  const places = [];
  while (walker.nextNode()) {
    const node = walker.currentNode;
    for (let at = 0; at < node.length; at++) places.push([node, at]);
  }
  const all = places.map(([node, at]) => node.data[at]).join("");
  const start = all.split(words, occurrence + 1).join(words).length;
  return [start, start + words.length - 1].map((index) => {
    const range = new Range();
    range.setStart(...places[index]);
    range.setEnd(places[index][0], places[index][1] + 1);
    const { left, right, top, bottom } = range.getBoundingClientRect();
    return [index === start ? left + 1 : right - 1, (top + bottom) / 2];
  });
}"""


def ends_of(page, words, occurrence=0):
    """Two points on the screen: just inside the first and the last of these characters."""
    next_frame(page)
    return page.evaluate(_BOX, [words, occurrence])


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=3)
    page.mouse.up()


def select(page, words, occurrence=0):
    drag(page, *ends_of(page, words, occurrence))


def click_word(page, word, occurrence=0, count=1):
    (left, y), (right, _) = ends_of(page, word, occurrence)
    page.mouse.click((left + right) / 2, y, click_count=count)


def drag_edge(page, edge, word):
    """Drags the current mention's "start" or "end" to a word."""
    target, _ = ends_of(page, word)
    box = page.locator(f".grip-{edge}").bounding_box()
    drag(page, (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2), target)


def marked(page):
    """The words of each mention that is drawn, once the page has saved everything."""
    expect_status(page, "saved")
    boxes = page.eval_on_selector_all(
        ".text [data-mention]", "all => all.map(one => [one.dataset.mention, one.textContent])"
    )
    mentions = {}
    for number, words in boxes:
        mentions.setdefault(number, []).append(words)
    return [" … ".join(parts) for parts in mentions.values()]
