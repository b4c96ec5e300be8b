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
 * new entities from the same point, so ours get other numbers, or unrelated entities would fuse.
 */
export function rebase(queue: Queue, assignment: Assignment): Queue {
  const entitiesOf = (edits: readonly Edit[]) => new Set(edits.map((edit) => edit.entity));
  const actions = unlogged(queue, assignment);
  const arrived = queue.actions.slice(0, queue.actions.length - actions.length).flat();
  const shared = entitiesOf(assignment.log.slice(0, queue.logLength + arrived.length));
  const taken = entitiesOf([...assignment.log, ...actions.flat()]);
  const numbers = new Map<unknown, number>();
  let free = 1;
  const renumber = (edit: Edit): Edit => {
    if (typeof edit.entity !== "number" || shared.has(edit.entity)) return edit;
    if (!numbers.has(edit.entity)) {
      while (taken.has(free)) free++;
      numbers.set(edit.entity, free++);
    }
    return { ...edit, entity: numbers.get(edit.entity) };
  };
  return {
    ...emptyQueue(assignment),
    actions: actions.map((action) => withStep(action.map(renumber), "do")),
  };
}
