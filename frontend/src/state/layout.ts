/** How a text is cut into blocks, and its mentions into boxes that nest, ready to be drawn. */

import type { Mention, Text } from "./assignment";
import { partsOf } from "./text";

/** A box around tokens. A mention has several if it has gaps, crosses another or leaves a block. */
export interface Box {
  mention: Mention;
  start: number;
  end: number;
  children: Box[];
  /** How many levels of boxes it holds. */
  height: number;
}

export interface Block {
  start: number;
  end: number;
  /** False where an overlong paragraph merely goes on. */
  opensParagraph: boolean;
  speaker?: string;
  boxes: Box[];
}

// Laying out a block costs time at every key, so long paragraphs end at the next sentence.
const LONG_BLOCK = 160;
const LONGEST_BLOCK = 500;

export function blocksOf(text: Text, mentions: readonly Mention[]): Block[] {
  const blocks = cutText(text);
  const blockAt = new Int32Array(text.tokens.length);
  blocks.forEach(({ start, end }, index) => void blockAt.fill(index, start, end + 1));
  for (const mention of mentions) {
    for (const [start, end] of partsOf(mention)) {
      for (const block of blocks.slice(blockAt[start], (blockAt[end] ?? 0) + 1)) {
        block.boxes.push(box(mention, Math.max(start, block.start), Math.min(end, block.end)));
      }
    }
  }
  for (const block of blocks) block.boxes = nest(block.boxes);
  return blocks;
}

function cutText(text: Text): Block[] {
  const paragraphs = new Set(text.paragraphs);
  const sentences = new Set(text.sentences);
  const speakers = new Map(text.turns);
  const blocks: Block[] = [];
  let block: Block | undefined;
  for (let token = 0; token < text.tokens.length; token++) {
    const opensParagraph = !block || paragraphs.has(token) || speakers.has(token);
    const length = token - (block?.start ?? 0);
    const overlong = length >= LONGEST_BLOCK || (length >= LONG_BLOCK && sentences.has(token));
    if (!block || opensParagraph || overlong) {
      block = { start: token, end: token, opensParagraph, speaker: speakers.get(token), boxes: [] };
      blocks.push(block);
    }
    block.end = token;
  }
  return blocks;
}

const box = (mention: Mention, start: number, end: number): Box => ({
  mention,
  start,
  end,
  children: [],
  height: 0,
});

const outermostFirst = (a: Box, b: Box) => a.start - b.start || b.end - a.end;

/** The boxes as a forest. Where two cross, the later one is cut at the other's end. */
function nest(boxes: Box[]): Box[] {
  const roots: Box[] = [];
  boxes.sort(outermostFirst);
  for (let next = boxes.shift(); next; next = boxes.shift()) {
    const parent = roots.at(-1);
    if (!parent || next.start > parent.end) {
      roots.push(next);
      continue;
    }
    if (next.end > parent.end) {
      boxes.push(box(next.mention, parent.end + 1, next.end));
      boxes.sort(outermostFirst);
      next.end = parent.end;
    }
    parent.children.push(next);
  }
  for (const root of roots) {
    if (root.children.length === 0) continue;
    root.children = nest(root.children);
    root.height = Math.max(...root.children.map((child) => child.height + 1));
  }
  return roots;
}
