import type { Text } from "../../state/assignment";

/** Tokens of one's own text, then those that translate them. All ends are inclusive. */
export type Bead = readonly [start: number, end: number, otherStart: number, otherEnd: number];

/** A run of the translation's tokens, with its index in the alignment if it has one. */
export interface Piece {
  start: number;
  end: number;
  bead?: number;
}

/** The translation's paragraphs, each cut wherever a bead begins or ends. */
export function paragraphsOf(text: Text, alignment: readonly Bead[]): Piece[][] {
  const beadAt = new Array<number | undefined>(text.tokens.length);
  for (const [index, [, , start, end]] of alignment.entries()) beadAt.fill(index, start, end + 1);
  const opens = new Set(text.paragraphs);
  const paragraphs: Piece[][] = [];
  for (let token = 0; token < text.tokens.length; token++) {
    if (token === 0 || opens.has(token)) paragraphs.push([]);
    const [pieces, bead] = [paragraphs.at(-1) as Piece[], beadAt[token]];
    const last = pieces.at(-1);
    if (last && last.bead === bead) last.end = token;
    else pieces.push({ start: token, end: token, bead });
  }
  return paragraphs;
}

/** With no sign for a dropped pronoun, as that is annotation. */
export const plainWords = ({ tokens, gaps }: Text, start: number, end: number): string =>
  tokens
    .slice(start, end + 1)
    .map((form, index) => form && form + gaps[start + index])
    .join("")
    .trimEnd();
