/** How a stored queue meets the server's account of the same assignment. */

import type { Assignment, Edit } from "../state/assignment";
import { withStep } from "../state/history";
import type { Queue } from "./store";

export const emptyQueue = ({ revision, log }: Assignment): Queue => ({
  revision,
  logLength: log.length,
  actions: [],
});

/** The queued actions that are not in the server's log. */
export function unlogged(queue: Queue, assignment: Assignment): (readonly Edit[])[] {
  const sent = queue.actions.slice(0, queue.sent?.size ?? 0);
  const logged = assignment.log.slice(queue.logLength);
  // PostgreSQL reorders an object's keys, so edits are compared field by field.
  const arrived = sent
    .flat()
    .every((edit, index) =>
      Object.entries(edit).every(
        ([field, value]) => JSON.stringify(logged[index]?.[field]) === JSON.stringify(value),
      ),
    );
  return queue.actions.slice(arrived ? sent.length : 0);
}

/**
 * The queue made anew on top of work that was saved elsewhere meanwhile. Both sides numbered their
 * new entities and mentions from the same point, so ours get other numbers, or unrelated entities
 * would fuse and our mentions would replace theirs.
 */
export function rebase(queue: Queue, assignment: Assignment): Queue {
  const actions = unlogged(queue, assignment);
  const arrived = queue.actions.slice(0, queue.actions.length - actions.length).flat();
  const shared = assignment.log.slice(0, queue.logLength + arrived.length);
  const all = [...assignment.log, ...actions.flat()];
  const entitiesOf = (edits: readonly Edit[]) => edits.map((edit) => edit.entity);
  const markedIn = (edits: readonly Edit[]) =>
    edits.filter((edit) => edit.op === "mark").map((edit) => edit.mention);
  const given = assignment.mentions.map(({ id }) => id);

  const entity = renumbering(entitiesOf(actions.flat()), entitiesOf(shared), entitiesOf(all));
  const mention = renumbering(
    markedIn(actions.flat()),
    [...given, ...markedIn(shared)],
    [...given, ...markedIn(all)],
  );
  const renumber = (edit: Edit): Edit => ({
    ...edit,
    ...(entity.has(edit.entity) && { entity: entity.get(edit.entity) }),
    ...(mention.has(edit.mention) && { mention: mention.get(edit.mention) }),
  });
  return {
    ...emptyQueue(assignment),
    actions: actions.map((action) => withStep(action.map(renumber), "do")),
  };
}

/** For each of `ours` that is not `shared`, a number above all that are `taken`. */
function renumbering(ours: unknown[], shared: unknown[], taken: unknown[]): Map<unknown, number> {
  const isNumber = (value: unknown) => typeof value === "number";
  const known = new Set(shared);
  const last = taken.filter(isNumber).reduce((most, number) => Math.max(most, number), 0);
  const fresh = [...new Set(ours)].filter((number) => isNumber(number) && !known.has(number));
  return new Map(fresh.map((number, index) => [number, last + 1 + index]));
}
