import type { Mention } from "../../state/assignment";
import type { Chains } from "../chains/model";

export interface Verdict {
  right: boolean;
  /** The earlier mentions of the same entity, by the reference. */
  earlier: Mention[];
}

/** Judges decisions by a reference: its entities, as lists of mention ids. */
export function judge(chains: Chains, reference: readonly (readonly number[])[]) {
  const { editor } = chains;
  const mates = new Map(reference.flatMap((entity) => entity.map((id) => [id, entity] as const)));

  /** Undefined while the mention is undecided. One mistake does not make later links wrong. */
  return (mention: Mention): Verdict | undefined => {
    const entity = chains.entityOf(mention);
    if (!entity) return undefined;
    const here = editor.indexOf(mention);
    const earlier = (mates.get(mention.id) ?? [])
      .flatMap((id) => editor.mention(id) ?? [])
      .filter((mate) => editor.indexOf(mate) < here && chains.entityOf(mate));
    const right =
      earlier.length === 0
        ? entity.mentions[0] === mention
        : earlier.some((mate) => chains.entityOf(mate) === entity);
    return { right, earlier };
  };
}
