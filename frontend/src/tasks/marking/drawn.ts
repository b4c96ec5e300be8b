/** Between tokens and their places in the drawn text. */

import type { Text as DocumentText, Span } from "../../state/assignment";
import { formOf } from "../../state/text";
import { tokenAt } from "../../view/draw";

interface Place {
  token: number;
  node: Node;
  from: number;
  to: number;
}

// A page is drawn anew whenever its tokens or mentions change, so this never goes stale.
const places = new WeakMap<Element, Place[]>();

export class DrawnText {
  constructor(
    readonly scroller: HTMLElement,
    private readonly text: () => DocumentText,
  ) {}

  /** The tokens of the pages that are laid out. */
  near(): Span {
    const pages = [...this.scroller.querySelectorAll(".page.near")];
    return [
      this.placesOn(pages[0])[0]?.token ?? 0,
      this.placesOn(pages.at(-1)).at(-1)?.token ?? -1,
    ];
  }

  rangeOf([start, end]: Span): Range | undefined {
    const [first, last] = [this.placeOf(start), this.placeOf(end)];
    if (!first || !last) return undefined;
    const range = new Range();
    range.setStart(first.node, first.from);
    range.setEnd(last.node, last.to);
    return range;
  }

  /** Every token that the range holds a character of. */
  wordsIn(range: Range): Span | undefined {
    const tokens = [...this.pages()]
      .filter((page) => range.intersectsNode(page))
      .flatMap((page) => this.placesOn(page))
      .filter(({ node, from, to }) => {
        const after = node === range.endContainer && from >= range.endOffset;
        const before = node === range.startContainer && to <= range.startOffset;
        return !after && !before && range.intersectsNode(node);
      });
    const [first, last] = [tokens[0], tokens.at(-1)];
    return first && last && [first.token, last.token];
  }

  /** The token at a point on the screen, or the nearest within `reach` pixels. */
  tokenNear(x: number, y: number, reach: number): number | undefined {
    const page = document.elementsFromPoint(x, y).find((one) => one.matches(".page"));
    let [nearest, least]: [number | undefined, number] = [undefined, reach];
    for (const { token } of this.placesOn(page)) {
      for (const box of this.rangeOf([token, token])?.getClientRects() ?? []) {
        // Leaving the line counts for more than moving along it.
        const distance =
          Math.max(box.left - x, x - box.right, 0) + 3 * Math.max(box.top - y, y - box.bottom, 0);
        if (distance < least) [nearest, least] = [token, distance];
      }
    }
    return nearest;
  }

  private pages(): HTMLCollection | Element[] {
    return this.scroller.querySelector(".text")?.children ?? [];
  }

  private placeOf(token: number): Place | undefined {
    const pages = this.pages();
    let [low, high] = [0, pages.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if ((this.placesOn(pages[middle])[0]?.token ?? 0) <= token) low = middle;
      else high = middle - 1;
    }
    const onPage = this.placesOn(pages[low]);
    return onPage[token - (onPage[0]?.token ?? 0)];
  }

  private placesOn(page: Element | undefined): Place[] {
    if (!page) return [];
    const known = places.get(page);
    if (known) return known;
    const [text, found] = [this.text(), [] as Place[]];
    const walker = document.createTreeWalker(page, NodeFilter.SHOW_TEXT);
    for (let node = walker.nextNode(); node; node = walker.nextNode()) {
      const words = node.textContent ?? "";
      let token = tokenAt(text, node, 0);
      for (
        let from = words.startsWith(" ") ? 1 : 0;
        token !== undefined && from < words.length;
        token++
      ) {
        const to = from + formOf(text, token).length;
        found.push({ token, node, from, to });
        from = to + (text.gaps[token]?.length ?? 0);
      }
    }
    places.set(page, found);
    return found;
  }
}
