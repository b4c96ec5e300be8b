import { expect, test } from "vitest";
import type { Mention, Span, Text } from "./assignment";
import { type Box, blocksOf } from "./layout";
import { assignmentFrom } from "./marked";
import { directionOf } from "./text";

const textOf = (...paragraphs: string[]) => assignmentFrom(paragraphs).text;

function draw(text: Text, ...mentions: Span[][]): string {
  const inner = (start: number, end: number, boxes: Box[]): string => {
    const pieces = [];
    for (let token = start; token <= end; token++) {
      const box = boxes.find((one) => one.start === token);
      pieces.push(
        box ? `[${inner(token, box.end, box.children)}]${box.mention.id}` : text.tokens[token],
      );
      token = box?.end ?? token;
    }
    return pieces.join(" ");
  };
  const marked = mentions.map(
    (parts, index) =>
      ({ id: index + 1, start: parts[0]?.[0], end: parts.at(-1)?.[1], parts }) as Mention,
  );
  return blocksOf(text, marked)
    .map((block) => inner(block.start, block.end, block.boxes))
    .join(" ¶ ");
}

test("mentions nest", () => {
  expect(draw(textOf("his mother left"), [[0, 1]], [[0, 0]])).toBe("[[his]2 mother]1 left");
});

test("the later of two crossing mentions is cut", () => {
  expect(draw(textOf("a b c d"), [[0, 2]], [[1, 3]], [[2, 3]])).toBe("[a [b [c]3]2]1 [[d]3]2");
});

test("a discontinuous mention has a box for each part", () => {
  const parts: Span[] = [
    [0, 0],
    [2, 2],
  ];
  expect(draw(textOf("a b c"), parts, [[1, 2]])).toBe("[a]1 [b [c]1]2");
});

test("a mention goes on across paragraphs", () => {
  expect(draw(textOf("a b", "c d"), [[1, 2]])).toBe("a [b]1 ¶ [c]1 d");
});

test("a text with no breaks is still cut into blocks that hold every token", () => {
  const blocks = blocksOf(textOf("word ".repeat(1200)), []);
  expect(blocks.map(({ start, end }) => [start, end])).toEqual([
    [0, 499],
    [500, 999],
    [1000, 1199],
  ]);
});

test("a paragraph runs in the direction of most of its words", () => {
  expect(directionOf(textOf("Google أعلنت عن 3 منتجات"))).toBe("rtl");
  expect(directionOf(textOf("שלום means peace"))).toBe("ltr");
});
