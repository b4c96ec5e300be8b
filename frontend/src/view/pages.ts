/**
 * The text on the screen. It is all in the DOM, so Find and screen readers reach every word, but
 * only the pages near the screen are laid out and kept painted. A key costs the same in any text.
 * The first frame waits for those pages alone, and the others are filled in just after it.
 */

import { effect, signal, untracked } from "@preact/signals";
import type { Text } from "../state/assignment";
import type { Editor } from "../state/editor";
import { type Block, blocksOf } from "../state/layout";
import { type Cap, Caps } from "./caps";
import { type Drawn, drawBlock, signatureOf } from "./draw";
import { looks } from "./look";

interface Page {
  element: HTMLElement;
  text: Text;
  blocks: Block[];
  start: number;
  end: number;
  drawn: Drawn[];
}

const PAGE_TOKENS = 200;
const TOKENS_PER_LINE = 13;
/** How long a key may have to wait while pages are being filled. */
const SLICE_MS = 8;
/** Where the current mention is held, as a share of the height. The stylesheet agrees. */
const READING_HEIGHT = 0.42;

export class Pages {
  /** The first and last token on the screen, roughly. */
  readonly onScreen = signal<readonly [number, number]>([0, 0]);
  private readonly pages = signal<readonly Page[]>([]);
  private readonly near = signal<ReadonlySet<Page>>(new Set());
  private readonly caps = signal<readonly Cap[]>([]);
  private marked: HTMLElement | undefined;
  private scroller!: HTMLElement;

  constructor(private readonly editor: Editor) {}

  /** Draws into `host` and `overlay`, which lie in `scroller`. Returns what undoes that. */
  attach(scroller: HTMLElement, host: HTMLElement, overlay: HTMLElement): () => void {
    this.scroller = scroller;
    const onScroll = () => this.measure();
    scroller.addEventListener("scroll", onScroll, { passive: true });
    let wasShown = false;
    const resizes = new ResizeObserver(() => {
      // In a first reading, the place is wherever the reader has scrolled to.
      if (wasShown && this.editor.view.value.plain) this.measure();
      else this.follow();
      wasShown = scroller.clientHeight > 0;
    });
    resizes.observe(scroller);
    const caps = new Caps(overlay);
    const shifts = new ResizeObserver(() => caps.show(this.caps.value));
    for (const element of [scroller, host]) shifts.observe(element);
    const stops = [
      effect(() => this.draw(host)),
      effect(() => this.approach(this.editor.current.value?.start ?? 0)),
      effect(() => this.paint(host)),
      effect(() => this.follow()),
      effect(() => caps.show(this.caps.value)),
    ];
    requestAnimationFrame(() => setTimeout(() => this.fillRest()));
    return () => {
      for (const stop of stops) stop();
      resizes.disconnect();
      shifts.disconnect();
      scroller.removeEventListener("scroll", onScroll);
    };
  }

  /** Scrolls to a token, and leaves the cursor where it is. */
  show(token: number): void {
    this.approach(token);
    const page = this.pages.value[this.pageAt(token)];
    if (!page) return;
    const { top, height } = page.element.getBoundingClientRect();
    this.hold(top + (height * (token - page.start)) / (page.end - page.start + 1));
  }

  private draw(host: HTMLElement): void {
    const text = this.editor.text.value;
    const groups: Block[][] = [];
    for (const block of blocksOf(text, this.editor.mentions.value)) {
      const start = groups.at(-1)?.[0]?.start ?? -PAGE_TOKENS;
      if (block.start - start >= PAGE_TOKENS) groups.push([]);
      groups.at(-1)?.push(block);
    }
    const signature = (of: Text, blocks: Block[]) =>
      blocks.map((block) => signatureOf(of, block)).join();
    const before = this.pages.peek();
    // A task that marks mentions finds its tokens by searching the drawn text.
    const needsAll = before.length > 0 || this.editor.having("mentions").length > 0;
    const pages = groups.map((blocks, index) => {
      const old = before[index];
      if (old && signature(old.text, old.blocks) === signature(text, blocks)) return old;
      const page = blankPage(text, blocks);
      if (needsAll) fill(page);
      if (old) old.element.replaceWith(page.element);
      else host.append(page.element);
      return page;
    });
    for (const page of before.slice(pages.length)) page.element.remove();
    this.pages.value = pages;
  }

  private fillRest(): void {
    const deadline = performance.now() + SLICE_MS;
    for (const page of this.pages.value) {
      fill(page);
      if (performance.now() > deadline) return void setTimeout(() => this.fillRest());
    }
  }

  private pageAt(token: number): number {
    return this.pages.value.findIndex((page) => page.end >= token);
  }

  /** Lays out the pages around a token now, so that none changes height after we scroll there. */
  private approach(token: number): void {
    const index = this.pageAt(token);
    const wanted = this.pages.value.slice(Math.max(index - 1, 0), index + 2);
    if (wanted.some((page) => !this.near.peek().has(page))) {
      this.setNear([...this.near.peek(), ...wanted]);
    }
  }

  private setNear(pages: readonly Page[]): void {
    const before = this.near.peek();
    const near = new Set(pages);
    if (near.size === before.size && pages.every((page) => before.has(page))) return;
    for (const page of before) page.element.classList.toggle("near", near.has(page));
    for (const page of near) {
      fill(page);
      page.element.classList.add("near");
    }
    this.near.value = near;
  }

  private paint(host: HTMLElement): void {
    // It moves the words, so it cannot wait for a render: the caps are about to be placed.
    host.classList.toggle("plain", this.editor.view.value.plain === true);
    const lookOf = looks(this.editor);
    const caps: Cap[] = [];
    for (const page of [...this.near.value].sort((a, b) => a.start - b.start)) {
      for (const drawn of page.drawn) {
        const mention = this.editor.mention(drawn.mention);
        if (!mention) continue;
        const { classes, cap } = lookOf(mention);
        if (cap && drawn.leads) caps.push({ ...cap, over: drawn.element });
        if (drawn.look === classes) continue;
        drawn.look = classes;
        drawn.element.className = `${drawn.shape} ${classes}`;
      }
    }
    this.caps.value = caps;
  }

  /** Marks the current mention and holds it at the reading height. */
  private follow(): void {
    const current = this.editor.current.value;
    const { plain, Component } = this.editor.view.value;
    const page = current && this.pages.value[this.pageAt(current.start)];
    if (page) fill(page);
    const element = page?.drawn.find(({ mention }) => mention === current?.id)?.element;
    this.marked?.removeAttribute("aria-current");
    this.marked = plain || Component ? undefined : element;
    this.marked?.setAttribute("aria-current", "true");
    untracked(() => {
      if (current) this.approach(current.start);
      const line = element?.getClientRects()[0];
      if (line) this.hold(line.top + line.height / 2);
      this.measure();
    });
  }

  private hold(y: number): void {
    const { top, height } = this.scroller.getBoundingClientRect();
    const distance = y - top - height * READING_HEIGHT;
    if (Math.abs(distance) > 1) this.scroller.scrollTop += distance;
  }

  /** Finds the pages on the screen by bisection, and keeps just those and their neighbours near. */
  private measure(): void {
    const pages = this.pages.value;
    const locate = (y: number): [page: number, token: number] => {
      let [low, high] = [0, pages.length - 1];
      while (low < high) {
        const middle = (low + high) >> 1;
        if ((pages[middle]?.element.getBoundingClientRect().bottom ?? 0) < y) low = middle + 1;
        else high = middle;
      }
      const page = pages[low];
      if (!page) return [0, 0];
      const { top, height } = page.element.getBoundingClientRect();
      const share = Math.min(Math.max((y - top) / (height || 1), 0), 1);
      return [low, Math.round(page.start + share * (page.end + 1 - page.start))];
    };
    const { top, bottom } = this.scroller.getBoundingClientRect();
    const [[firstPage, first], [lastPage, last]] = [locate(top), locate(bottom)];
    const [wasFirst, wasLast] = this.onScreen.value;
    if (first !== wasFirst || last !== wasLast) this.onScreen.value = [first, last];
    this.setNear(pages.slice(Math.max(firstPage - 1, 0), lastPage + 2));
  }
}

function blankPage(text: Text, blocks: Block[]): Page {
  const [start, end] = [blocks[0]?.start ?? 0, blocks.at(-1)?.end ?? 0];
  const element = document.createElement("div");
  element.className = "page";
  const lines = Math.round((end - start) / TOKENS_PER_LINE) + blocks.length;
  element.style.containIntrinsicBlockSize = `auto ${lines}lh`;
  return { element, text, blocks, start, end, drawn: [] };
}

function fill({ element, text, blocks, drawn }: Page): void {
  if (!element.firstChild) element.append(...blocks.map((block) => drawBlock(text, block, drawn)));
}
