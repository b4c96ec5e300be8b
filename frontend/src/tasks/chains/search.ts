import type { Mention } from "../../state/assignment";
import { fold } from "../../state/text";
import { type Candidate, type Chains, LISTED } from "./model";

const folded = new WeakMap<Mention, string>();

// With a space in front of each word, "starts a word" is a plain substring test.
const searchable = (words: string) =>
  ` ${fold(words).replace(/(?<=[^\p{L}\p{N} ])(?=\p{L})/gu, " ")}`;

function wordsOf(chains: Chains, mention: Mention): string {
  if (!folded.has(mention)) folded.set(mention, searchable(chains.editor.quote(mention)));
  return folded.get(mention) as string;
}

/**
 * The entities with a mention or a name that holds the query. Whole mentions come first, then
 * starts of words, then the rest. Within each, recency decides, except that the entities that
 * already have a digit come last: whoever searches is looking for another.
 */
export function search(chains: Chains, query: string): Candidate[] {
  const wanted = searchable(query.trim());
  const recent = chains.candidates(Number.POSITIVE_INFINITY);
  const candidates = [...recent.slice(LISTED), ...recent.slice(0, LISTED)];
  if (wanted === " ") return candidates;

  const inside = wanted.slice(1);
  const rank = (words: string) =>
    words === wanted ? 0 : words.includes(wanted) ? 1 : words.includes(inside) ? 2 : 3;

  const ranks: Candidate[][] = [[], [], []];
  for (const { entity, nearest } of candidates) {
    let [best, match] = [rank(wordsOf(chains, nearest)), nearest];
    for (const mention of entity.mentions) {
      const place = rank(wordsOf(chains, mention));
      if (place < best) [best, match] = [place, mention];
    }
    const given = chains.givenName(entity);
    if (given) best = Math.min(best, rank(searchable(given)));
    ranks[best]?.push({ entity, nearest: match });
  }
  return ranks.flat();
}

/** The digits that would carry on a match, as in "Room 101". They type; the others pick a result. */
export function typedDigits(
  chains: Chains,
  query: string,
  results: readonly Candidate[],
): Set<string> {
  const inside = searchable(query.trimStart()).slice(1);
  const digits = new Set<string>();
  for (const { entity } of results) {
    const given = searchable(chains.givenName(entity) ?? "");
    for (const words of [given, ...entity.mentions.map((mention) => wordsOf(chains, mention))]) {
      for (const { 0: digit, index } of words.matchAll(/\d/g)) {
        if (words.endsWith(inside || " ", index)) digits.add(digit);
      }
    }
  }
  return digits;
}
