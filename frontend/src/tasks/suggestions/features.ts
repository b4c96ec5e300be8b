/** The entities that a mention might join, each with the shallow features that speak for it. */

import type { Mention } from "../../state/assignment";
import type { Chains, Entity } from "../chains/model";
import type { Profile, Wording } from "./wording";

/** `entity` is undefined for "new entity". */
export interface Option {
  entity: Entity | undefined;
  features: string[];
}

/** What all an entity's mentions say of it. */
interface Summary {
  strings: Set<string>;
  heads: Set<string>;
  content: Set<string>;
  kinds: Set<string>;
  genders: Set<string>;
  numbers: Set<string>;
}

// A key must cost the same in any text, so only this many mentions back are read one by one.
const WINDOW = 150;
const SAME_HEAD = 12;

const isPronoun = ({ kind }: Profile) => kind !== "name" && kind !== "phrase";
const bucket = (value: number, ...bounds: number[]) =>
  bounds.filter((bound) => value >= bound).length;

export class Features {
  private readonly summaries = new WeakMap<Entity, Summary>();
  private byHead = new Map<string, Mention[]>();
  private indexed: readonly Mention[] = [];

  constructor(
    private readonly chains: Chains,
    private readonly wording: Wording,
  ) {}

  /** "New entity" first, then the entities by recency. */
  optionsFor(mention: Mention): Option[] {
    const own = this.wording.of(mention);
    const options = new Map<Entity, string[]>();
    const taken = new Set<string>();
    let agreeing = 0;
    for (const earlier of this.before(mention, own)) {
      const entity = this.chains.entityOf(earlier);
      if (!entity) continue;
      const other = this.wording.of(earlier);
      let features = options.get(entity);
      if (!features) {
        features = [...this.ofEntity(own, entity), ...ofNearest(own, other, options.size)];
        if (isPronoun(own) && !clashes(own, this.summaryOf(entity))) {
          features.push(`agreeing ${bucket(agreeing++, 1, 2, 4)}`);
        }
        options.set(entity, features);
      }
      const nests = earlier.end >= mention.start;
      if (nests) features.push("nested");
      // Each of these goes to the latest mention that earns it, and to no other.
      for (const [title, detail] of latest(own, other)) {
        if (!taken.has(title)) features.push(`${title} ${detail}`);
        taken.add(title);
      }
    }
    const found = [...options].map(([entity, features]) => ({ entity, features }));
    return [{ entity: undefined, features: ofNew(own) }, ...found].map((option) => ({
      ...option,
      features: [...new Set(option.features)].flatMap((name) => [name, `${own.kind}: ${name}`]),
    }));
  }

  /** The mentions just before this one, the nearest first, then farther ones that share a word. */
  private before(mention: Mention, own: Profile): Mention[] {
    const { editor } = this.chains;
    const mentions = editor.mentions.value;
    const here = editor.indexOf(mention);
    const edge = Math.max(here - WINDOW, 0);
    if (this.indexed !== mentions) this.index(mentions);
    const farther = [...new Set([own.head, ...own.content])].flatMap((word) =>
      (this.byHead.get(word) ?? []).filter((one) => editor.indexOf(one) < edge).slice(-SAME_HEAD),
    );
    return [...farther.sort((a, b) => a.start - b.start), ...mentions.slice(edge, here)].reverse();
  }

  private index(mentions: readonly Mention[]): void {
    [this.indexed, this.byHead] = [mentions, new Map()];
    for (const mention of mentions) {
      const { head } = this.wording.of(mention);
      if (!this.byHead.get(head)?.push(mention)) this.byHead.set(head, [mention]);
    }
  }

  private ofEntity(own: Profile, entity: Entity): string[] {
    const summary = this.summaryOf(entity);
    const agreement = (name: string, value: string, seen: Set<string>) =>
      value !== "" && seen.size > 0 && `${name} ${seen.has(value) ? "agrees" : "differs"}`;
    return [
      `size ${bucket(entity.mentions.length, 2, 4, 10)}`,
      summary.strings.has(own.string) && "same string",
      summary.heads.has(own.head) && "same head",
      own.content.some((word) => summary.content.has(word)) && "shared word",
      agreement("gender", own.gender, summary.genders),
      agreement("number", own.number, summary.numbers),
      ...[...summary.kinds].map((kind) => `has ${kind}`),
    ].filter((feature) => feature !== false);
  }

  private summaryOf(entity: Entity): Summary {
    let summary = this.summaries.get(entity);
    if (!summary) {
      const profiles = entity.mentions.map((mention) => this.wording.of(mention));
      const all = (read: (of: Profile) => string | readonly string[]) =>
        new Set(profiles.flatMap(read).filter(Boolean));
      summary = {
        strings: all(({ string }) => string),
        heads: all(({ head }) => head),
        content: all(({ content }) => content),
        kinds: all(({ kind }) => kind),
        genders: all(({ gender }) => gender),
        numbers: all(({ number }) => number),
      };
      this.summaries.set(entity, summary);
    }
    return summary;
  }
}

const clashes = ({ gender, number }: Profile, { genders, numbers }: Summary) =>
  (gender !== "" && genders.size > 0 && !genders.has(gender)) ||
  (number !== "" && numbers.size > 0 && !numbers.has(number));

function ofNew(own: Profile): string[] {
  if (isPronoun(own)) return ["new", `new ${own.role}`, `new ${own.gender}${own.number}`];
  return [
    "new",
    `new length ${bucket(own.length, 2, 3, 5)}`,
    `new ${own.number}`,
    `new ${own.opener ? "opened" : "bare"}`,
  ];
}

function ofNearest(own: Profile, other: Profile, rank: number): string[] {
  return [
    `recency ${bucket(rank, 1, 2, 4, 9)}`,
    `sentences ${bucket(own.sentence - other.sentence, 1, 2, 5)}`,
    ...(other.opensSentence ? ["was subject"] : []),
  ];
}

/** The titles that an earlier mention can claim, each with what else is true of it. */
function latest(own: Profile, other: Profile): [title: string, detail: string][] {
  const voice =
    own.voice === other.voice
      ? "same voice"
      : own.voice && other.voice
        ? "other voice"
        : "far voice";
  if (!isPronoun(own)) return own.head === other.head ? [["last head", ""]] : [];
  const isAlike =
    own.kind === other.kind && own.gender === other.gender && own.number === other.number;
  if (own.kind === "pronoun") return isAlike ? [["last alike", voice]] : [];
  if (other.kind !== "speaker" && other.kind !== "hearer") return [];
  const title = isAlike ? "last alike" : own.kind === other.kind ? "last kin" : "last partner";
  return [[`${title} ${voice}`, ""]];
}
