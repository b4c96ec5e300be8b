/** The keys that hang over mentions. They lie above the text, so moving them redraws no word. */

export interface Cap {
  key: string;
  classes: string;
  over: HTMLElement;
}

/** In pixels: caps that would be closer than this on a line are set side by side. */
const CROWDED = 15;

export class Caps {
  private readonly elements = new Map<string, HTMLElement>();

  /** `host` scrolls with the text. */
  constructor(private readonly host: HTMLElement) {}

  /** Shows these, which are in text order, and no others. */
  show(caps: readonly Cap[]): void {
    // All are measured before any is moved, or each would cost a layout.
    const origin = this.host.getBoundingClientRect();
    const placed = caps.flatMap((cap) => {
      const start = startOf(cap.over);
      return start ? [{ ...cap, ...start }] : [];
    });
    for (const [key, element] of this.elements) {
      element.hidden = !placed.some((cap) => cap.key === key);
    }
    placed.forEach((cap, index) => {
      const line = placed.slice(0, index).filter(({ y }) => Math.abs(cap.y - y) < CROWDED);
      while (line.some(({ x }) => Math.abs(cap.x - x) < CROWDED)) cap.x += cap.sense;
      const element = this.elementFor(cap.key);
      const [x, y] = [cap.x - origin.left, cap.y - origin.top].map(Math.round);
      element.className = `cap ${cap.sense < 0 ? "leftward " : ""}${cap.classes}`;
      element.style.transform = `translate(${x}px, ${y}px)`;
      element.onclick = (click) => cap.over.dispatchEvent(new MouseEvent("click", click));
    });
  }

  private elementFor(key: string): HTMLElement {
    let element = this.elements.get(key);
    if (!element) {
      element = this.host.appendChild(document.createElement("span"));
      element.textContent = key;
      this.elements.set(key, element);
    }
    return element;
  }
}

/** The middle of the edge at which a mention begins, and which way its line runs from there. */
function startOf(element: HTMLElement) {
  const boxes = [...element.getClientRects()];
  const [first] = boxes;
  if (!first) return undefined;
  const y = first.top + first.height / 2;
  // Words of the other direction cut a line into several boxes.
  const line = boxes.filter((box) => box.top < y);
  return element.closest("p")?.dir === "rtl"
    ? { x: Math.max(...line.map((box) => box.right)), y, sense: -1 }
    : { x: Math.min(...line.map((box) => box.left)), y, sense: 1 };
}
